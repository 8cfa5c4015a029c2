#pragma once

#include "core/capture/invocation.h"

/// Puts the layer between the driver and the program's callbacks, which are recorded like calls.
namespace clscope::capture {

void setCallback(Invocation& call);
void createContext(Invocation& call);
void enqueueSvmFree(Invocation& call);
/// For a build, compile or link.
void proceedWithBuildCallback(Invocation& call);

} // namespace clscope::capture
