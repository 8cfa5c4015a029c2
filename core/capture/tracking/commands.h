#pragma once

#include "core/capture/invocation.h"

/// The tracking stage's handlers for commands.
namespace clscope::capture {

void recordInCommandBuffer(Invocation& call);
void enqueueCommand(Invocation& call);

} // namespace clscope::capture
