#pragma once

#include "core/capture/instrument/launch_setting.h"

namespace clscope::capture {

/// Checks a launch with its kernel's twin. If that can't be done the kernel itself runs, and a gap says why.
void checkLaunch(Invocation& call);
/// For a launch that has gone to the driver with no twin.
void leaveUnchecked(const LaunchSetting& setting, const std::string& problem, bool mayUseVariables = true);
/// Counts all that a launch can write as written, since no twin will note it.
void assumeKernelWritesAll(const Launch& launch);

/// Has the twins of new kernels built beside the program's own work, ahead of their launch.
void buildTwinsAhead(Invocation& call);

} // namespace clscope::capture
