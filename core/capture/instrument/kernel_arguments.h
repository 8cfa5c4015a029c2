#pragma once

#include "core/capture/instrument/instrumented.h"

/// Keeps each kernel's arguments, for its twins.
namespace clscope::capture {

void cloneKernelState(Invocation& call);
void keepArgument(Invocation& call);
void keepKernelSetting(Invocation& call);

/// As they are now.
InstrumentedKernel argumentsOf(const Tracked& kernel);

} // namespace clscope::capture
