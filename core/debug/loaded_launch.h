#pragma once

#include "core/debug/kept_launch.h"
#include "core/debug/replay_device.h"
#include "core/debug/verdict.h"

#include <memory>
#include <vector>

namespace clscope::debug {

/// A launch did not end in the time that it was given.
class TookTooLong : public lab::WorkerLost {
public:
    using WorkerLost::WorkerLost;
};

/// A launch's memory on a device, where the kernel or a twin can run from the same inputs again and again.
class LoadedLaunch {
public:
    using Comparison = lab::protocol::Replay::Comparison;
    struct Outcome {
        Verdict verdict = Verdict::Unknown;
        Nanoseconds duration = 0;
    };

    LoadedLaunch(std::shared_ptr<const KeptLaunch> launch, std::shared_ptr<ReplayDevice> device);
    LoadedLaunch(const LoadedLaunch&) = delete;
    LoadedLaunch& operator=(const LoadedLaunch&) = delete;
    ~LoadedLaunch();

    /// Runs are compared with these in the place of the recorded outputs. With none, they are not compared.
    void expect(std::vector<std::string> outputs);

    /// A twin's orders must be in the device's log.
    Outcome run(ReplayDevice::Build& build, const lab::protocol::WorkSize& size, Comparison comparison,
                double seconds);
    /// What the last run left in each memory. Empty for one that can't change.
    std::vector<std::string> outputs();

private:
    void load();
    void unload();
    std::string_view expectedIn(std::size_t memory) const;
    std::string fetch(std::size_t memory);
    lab::protocol::Argument addedArgument(const twin::AddedArgument& added);

    std::shared_ptr<const KeptLaunch> m_launch;
    std::shared_ptr<ReplayDevice> m_device;
    std::optional<std::vector<std::string>> m_expected;
    std::uint64_t m_worker = 0;
    std::vector<lab::protocol::BufferId> m_buffers; ///< One for each memory, and then the sub-buffers.
    lab::protocol::Launch m_request;
};

/// The first byte of a value that differs between two contents of a memory. Padding does not count, and nor
/// do the bits of a NaN. With `unless`, a byte that is the same as there does not count either.
std::optional<std::uint64_t> firstDifferingByte(const KeptLaunch::Memory& memory, std::string_view one,
                                                std::string_view other, std::string_view unless = {},
                                                bool allowsRounding = false);

} // namespace clscope::debug
