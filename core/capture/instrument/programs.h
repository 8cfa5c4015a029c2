#pragma once

#include "core/capture/invocation.h"

/// The handlers that keep each program's source, and each kernel's arguments, for its twins.
namespace clscope::capture {

void keepSource(Invocation& call);
void recallSource(Invocation& call);
void keepBuild(Invocation& call);
void keepLink(Invocation& call);
void rememberBinaries(Invocation& call);
void cloneKernelState(Invocation& call);
void keepArgument(Invocation& call);
void keepKernelSetting(Invocation& call);

} // namespace clscope::capture
