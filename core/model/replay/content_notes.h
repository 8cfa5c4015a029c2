#pragma once

#include "core/model/replay/call_replay.h"

/// The records of --contents.
namespace clscope::model {

void applyContents(Model& model, CallReplay& replay, session::Words words);
/// For a command that may have run, and those of the command buffer that it runs.
void notePossibleWrites(Model& model, CommandId last);
/// `call` is the latest of the record's thread.
void applyChosenLaunch(Model& model, CallReplay& replay, CallId call, session::Words words);
void applyContentBytes(Model& model, session::Words words);
void applyProgramFacts(Model& model, CallReplay& replay, ProcessId process, session::Words words);
/// Adds what format 2.0 had of a program to its facts.
void applyProgramPart(Model& model, CallReplay& replay, ProcessId process, session::Words words);

} // namespace clscope::model
