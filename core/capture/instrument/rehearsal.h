#pragma once

#include "core/capture/instrument/checked_launch.h"

namespace clscope::capture {

/// Whether the launch's twin must not simply take its kernel's place. Ask once for each launch.
bool needsRehearsal(CheckedLaunch& launch);

enum class Rehearsed : std::uint8_t {
    Not,         ///< It can't be done now, and the call is yet to be passed on.
    TwinMustRun, ///< The same, but the check is over. The kernel itself would do harm.
    Launched,
};

/// Runs the twin on copies first, and waits for it. Unless it had to stop something, the program then gets
/// the kernel's own launch, and the results of the two are compared. The comparison sets the twin's Trust.
Rehearsed rehearse(CheckedLaunch& launch, SideCommands& side);

} // namespace clscope::capture
