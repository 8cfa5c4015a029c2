#pragma once

#include "core/capture/invocation.h"

namespace clscope::capture {

/// Launches the kernel's twin in its place. If that can't be done the kernel itself runs, and a gap says why.
void launchTwin(Invocation& call);
/// Counts all that a command's kernels can write as written, since no twin will note it.
void assumeKernelsWriteAll(const Invocation& call);

} // namespace clscope::capture
