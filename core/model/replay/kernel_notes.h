#pragma once

#include "core/model/replay/call_replay.h"

/// The records of --check-kernels and --profile-kernels.
namespace clscope::model {

void applyCheckedLaunch(Model& model, CallReplay& replay, session::Words words);
void applyKernelFault(Model& model, CallReplay& replay, session::Words words);
void applyUnwrittenRead(Model& model, CallReplay& replay, session::Words words);
void applyCountedLaunch(Model& model, CallReplay& replay, session::Words words);

} // namespace clscope::model
