#pragma once

#include "core/capture/invocation.h"

/// Turns profiling on for every queue, and hides it from a program that did not ask for it.
namespace clscope::capture {

void createProfilingQueue(Invocation& call);
void queryQueue(Invocation& call);
void changeQueue(Invocation& call);
void queryProfiling(Invocation& call);

} // namespace clscope::capture
