#pragma once

#include "core/model/replay/call_replay.h"

namespace clscope::model {

void applySkippedLaunches(Model& model, CallReplay& replay, session::Words words);

/// For a failure or a fault of a command that the session does not have. It was enqueued in a skipped part,
/// and was found out only after that part's end.
void countLateMistake(Model& model);

} // namespace clscope::model
