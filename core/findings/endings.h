#pragma once

#include "core/model/model.h"

/// How processes ended, and what they were doing.
namespace clscope::findings {

/// The signal of the fault or abort that ended the process; zero if it ended otherwise, or has not.
int crashSignalOf(const model::Model& model, model::ProcessId process);

/// None unless it has exited.
std::optional<int> exitStatusOf(const model::Model& model, model::ProcessId process);
/// Whether it has exited, with whatever status, and not because it was stopped.
bool endedByItself(const model::Model& model, model::ProcessId process);

/// For each of the process's threads, the innermost OpenCL call that has not returned; the latest first.
std::vector<model::CallId> unreturnedCalls(const model::Model& model, model::ProcessId process);

/// "; the program crashed there with SIGSEGV" if it did so in that call, and otherwise nothing.
std::string fatalOutcome(const model::Model& model, model::CallId call);

} // namespace clscope::findings
