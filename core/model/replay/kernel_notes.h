#pragma once

#include "core/model/replay/call_replay.h"

/// The records of --check-kernels.
namespace clscope::model {

void applyCheckedLaunch(Model& model, CallReplay& replay, session::Words words);
void applyKernelFault(Model& model, CallReplay& replay, session::Words words);

} // namespace clscope::model
