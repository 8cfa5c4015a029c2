#pragma once

#include "core/model/replay/call_replay.h"

/// The records that the layer adds to the calls.
namespace clscope::model {

/// `call` is the latest call of the thread that wrote the record.
void applyFacts(Model& model, CallReplay& replay, CallId call, session::Words words);
void applyViolation(Model& model, CallReplay& replay, CallId call, session::Words words);
void applySnapshot(Model& model, CallReplay& replay, session::Words words);
void applyName(Model& model, CallReplay& replay, ProcessId process, session::Words words);
void applyGap(Model& model, CallId call, session::Words words);

/// These count it with an equal one.
void addGap(Model& model, Gap gap);
void addUntracedFunction(Process& process, UntracedFunction function);

} // namespace clscope::model
