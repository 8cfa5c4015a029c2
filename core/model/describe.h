#pragma once

#include "core/model/model.h"

/// The model's rows in words, the same in every view, report and export.
namespace clscope::model {

/// "buffer 12 (grid, 4 MiB)", "sub-buffer 13 (4 KiB)", "kernel 2 (scale)", "user event 7"; "null" for none.
std::string nameOf(const Model& model, ObjectId object);
/// "thread 1", or "thread 3 (worker)" when it has a name of its own.
std::string nameOf(const Model& model, ThreadId thread);
/// The kernel's name, or "read", "write", ...
std::string nameOf(const Model& model, CommandId command);
/// "held", "lingering", "destroyed", "not created yet"
std::string_view nameOf(State state);

/// "argument 0 (in)", or "argument 0" when the driver gave no name.
std::string argumentName(const Kernel& kernel, std::size_t index);

struct ArgumentText {
    std::string name;
    std::string value;
    std::vector<ObjectId> objects; ///< Those that `value` names.
};
/// A call's parameters with their values.
std::vector<ArgumentText> describeArguments(const Model& model, CallId call);
/// A launch's arguments: "global float* x" is "buffer 1 (4 MiB)", "float a" is "2.5".
std::vector<ArgumentText> describeBindings(const Model& model, LaunchId launch);
/// The arguments on one line, without counts of arrays, null outputs and empty wait lists.
std::string summarizeArguments(const Model& model, CallId call);

/// "exited with status 0", "was killed by SIGSEGV", "was stopped by --timeout", "is still running", ...
std::string describeEnding(const Model& model);
/// "SIGSEGV"
std::string signalName(int signal);

} // namespace clscope::model
