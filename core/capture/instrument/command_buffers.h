#pragma once

#include "core/capture/invocation.h"

/// Launches in a command buffer. Their arguments are fixed when they are recorded, so a twin is recorded in
/// the kernel's place, with a report and a log of its own that are fetched after each run.
namespace clscope::capture {

void recordTwin(Invocation& call);
/// Passes on an enqueue call that may run a command buffer.
void proceedWithRecordedChecks(Invocation& call);

} // namespace clscope::capture
