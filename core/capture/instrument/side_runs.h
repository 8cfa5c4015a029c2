#pragma once

#include "core/capture/instrument/checked_launch.h"

/// The runs on copies that go in front of some checked launches, besides a rehearsal.
namespace clscope::capture {

/// Finds the line that makes NaN or Inf, where the twin that runs in place may not.
void watchFloatsBeside(CheckedLaunch& launch, SideCommands& side);

/// For `--check-groups all` and a launch too large for its log: runs the summarizing twin, waits, and plans
/// the log for the groups that stand for the rest. If that can't be done, the plan stays as it is.
void chooseGroupsBySummary(CheckedLaunch& launch, SideCommands& side);

} // namespace clscope::capture
