#pragma once

#include "core/lab/buffers.h"

#include <map>

namespace clscope::lab {

/// A launch step with its arguments bound and checked against the device.
class PreparedLaunch {
public:
    /// Throws Error.
    PreparedLaunch(const Experiment& experiment, const Step& step, protocol::ProgramId programId,
                   const Program& program, Buffers& buffers);

    /// Once, with the sanitizer's checks. To be repeated later, it first sets aside what it may overwrite.
    /// Has the next launch() counted too.
    void count() { m_request.counts = true; }
    Measurement launch(Worker& worker, bool toBeRepeated, bool toBeCompared, bool checksInside);
    Measurement repeat(Worker& worker, const Measure& measure) const;

private:
    protocol::LaunchTime send(Worker& worker) const;
    protocol::Argument bindBuffer(const Parameter& parameter, const std::string& name);

    Buffers& m_buffers;
    protocol::Launch m_request;
    std::map<Buffers::Buffer*, bool> m_written; ///< Each buffer that it takes, and whether it may write it.
    std::uint64_t m_bytesMoved = 0;
    double m_flops = 0;
    std::uint64_t m_maxGroupSize = 0;
};

} // namespace clscope::lab
