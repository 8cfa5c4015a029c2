#pragma once

#include "core/capture/instrument/instrumented.h"
#include "core/capture/tracking/pending_commands.h"

namespace clscope::capture {

/// Why a twin can't be launched, as the end of a sentence about its kernel.
using Problem = std::optional<std::string>;

/// What a twin of either kind needs to know about one of the program's launches.
class LaunchSetting {
public:
    explicit LaunchSetting(Invocation& launching);

    /// False for a launch that the driver will refuse, or that does nothing.
    bool isWellFormed();
    /// Sets `context`, `device` and `build`.
    Problem findBuild();
    Problem problemOf(const TwinKernel& twin) const;
    /// The bounds of an argument, and its traits but for Mapped and Contended.
    ArgumentExtent extentOf(const twin::Parameter& parameter, std::size_t index) const;
    /// Says that the launch went without its twin.
    void reportGap(session::GapKind kind, const std::string& problem) const;

    Invocation& call;
    PendingCommand& command;
    Launch& launch;
    const api::Grid grid;
    InstrumentedKernel kernel;
    TrackedPointer queue;
    cl_context context = nullptr;
    cl_device_id device = nullptr;
    std::shared_ptr<ProgramTwins> build;
};

} // namespace clscope::capture
