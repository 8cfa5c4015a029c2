#pragma once

#include "core/capture/invocation.h"

/// Adds -cl-kernel-arg-info to builds from source, for the names and types of arguments, and hides it again.
namespace clscope::capture {

void buildWithArgumentInfo(Invocation& call);
void queryBuild(Invocation& call);
void queryKernelArgument(Invocation& call);

} // namespace clscope::capture
