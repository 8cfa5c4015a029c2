#pragma once

#include "core/capture/invocation.h"

namespace clscope::capture {

/// Passes a command on. Around one that launches kernels, it looks for writes outside each argument's memory,
/// and for writes to read-only memory.
void proceedWithLaunchChecks(Invocation& call);
/// Passes on a command that may change guards unseen, so that no later launch is blamed for that.
void proceedUnchecked(Invocation& call);

} // namespace clscope::capture
