#pragma once

#include "core/capture/invocation.h"

namespace clscope::capture {

/// For some launches, first runs the kernel's counting twin on copies of all that it writes. The program's
/// own launch follows as it was, so its results and its time are the kernel's own.
void countLaunch(Invocation& call);

} // namespace clscope::capture
