#pragma once

#include "core/capture/tracking/pending_commands.h"

namespace clscope::capture {

/// Counts the command's launches for --capture-launch. If it names one of them, the session is told so. True
/// if that launch's memory is to be kept.
bool hasChosenLaunch(const PendingCommand& command);

} // namespace clscope::capture
