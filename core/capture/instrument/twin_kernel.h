#pragma once

#include "core/capture/instrument/count_schedule.h"
#include "core/capture/instrument/launch_lock.h"
#include "core/capture/instrument/program_source.h"
#include "core/twin/plan.h"

#include <atomic>

namespace clscope::capture {

/// A kernel's argument as the program set it.
struct ArgumentValue {
    enum class Kind : std::uint8_t { Unset, Bytes, Null, Svm, Unsupported };

    Kind kind = Kind::Unset;
    Word size = 0;
    std::string bytes;
};

/// What the twin is told about the memory behind an argument.
struct ArgumentExtent {
    Word bytes = 0;
    Word traits = 0;
    cl_mem map = nullptr;
};

/// A kernel's twin, built for one device.
class TwinKernel {
public:
    TwinKernel(const twin::Compiler& compiler, cl_context context, cl_device_id device,
               twin::TwinRequest request, bool forSamples);

    /// Empty if it can be launched.
    const std::string& problem() const { return m_twin.problem; }
    const twin::Twin& tables() const { return m_twin; }
    cl_kernel handle() const { return m_own.kernel.get(); }
    bool suitsGroups(api::Sizes localSize) const;
    /// Whether it is quick in a large launch, where most groups are not inspected.
    bool suitsSamples() const { return m_suitsSamples; }

    /// Hold `launching` from here until the launch is enqueued.
    bool setArguments(std::span<const ArgumentValue> values, std::span<const ArgumentExtent> extents,
                      cl_mem state, const twin::Sample& sample) const;

    LaunchMutex launching;
    std::atomic<Word> launches = 0;

private:
    twin::Twin m_twin;
    OwnKernel m_own;
    std::array<Word, 3> m_groupLimit;
    Word m_mostItems = ~Word{0}; ///< That a group has registers for.
    bool m_suitsSamples = true;
};

/// The source of a built program, and the twins of those of its kernels that have been launched.
class ProgramTwins {
public:
    explicit ProgramTwins(SourceUnits source) : units(std::move(source)) {}

    const SourceUnits units;
    CountSchedule schedule;

    std::vector<twin::Expanded> expandedFor(const twin::Compiler& compiler, cl_context context,
                                            cl_device_id device) const;
    /// The first launch's twin is fitted to its local size. One that suits any size is built if it has to be.
    /// `request` names the kernel and the kind of twin. In a callback, where the driver may hold its
    /// compiler's lock, nothing is built or waited for, so the answer may be null.
    std::shared_ptr<TwinKernel> twinFor(const twin::Compiler& compiler, cl_context context,
                                        cl_device_id device, const api::Grid& grid, twin::TwinRequest request,
                                        bool forSamples = false);

private:
    std::mutex m_mutex;
    /// By device, kernel and whether they count.
    std::map<std::tuple<cl_device_id, std::string, bool>, std::vector<std::shared_ptr<TwinKernel>>> m_twins;
};

} // namespace clscope::capture
