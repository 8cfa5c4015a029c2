#pragma once

#include "core/capture/invocation.h"

/// Lowers the driver's answers to those of --as-device. None promises more than the driver's.
namespace clscope::capture {

void answerAsOtherDevice(Invocation& call);
/// For clGetKernelWorkGroupInfo.
void answerForOtherDevice(Invocation& call);

} // namespace clscope::capture
