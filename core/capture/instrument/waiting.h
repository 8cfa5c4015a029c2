#pragma once

#include "core/capture/tracking/side_commands.h"

/// When a launch's own call may wait for the device. The commands in front of it can depend on a user event
/// that this very thread will set later, so every wait has an end.
namespace clscope::capture {

/// Waits until all that the launch depends on is over. False if that does not happen soon. It overwrites
/// the start of `scratch`.
bool awaitTurn(SideCommands& side, cl_mem scratch);
/// After that, waits for the side commands so far. False if one has failed or is held up.
bool awaitSideCommands(SideCommands& side);

} // namespace clscope::capture
