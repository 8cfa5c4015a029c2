#pragma once

#include "core/capture/invocation.h"

/// What the layer asks the driver about new objects, so that a session explains itself on any machine.
namespace clscope::capture {

/// Spans a call that creates or builds. A build's callback may release the program before the call returns,
/// and then the layer must neither use it nor lose its log.
class FactsToCome {
public:
    explicit FactsToCome(Invocation& call);
    FactsToCome(const FactsToCome&) = delete;
    FactsToCome& operator=(const FactsToCome&) = delete;
    ~FactsToCome();

    /// After the call's return was recorded.
    void record() const;

private:
    Invocation& m_call;
    bool m_holdsProgram = false;
    std::uint32_t m_programReleases;
};

void recordBuildFacts(cl_program program) noexcept;
void releaseProgram(Invocation& call);

} // namespace clscope::capture
