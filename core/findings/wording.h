#pragma once

#include "core/findings/finding.h"
#include "core/model/describe.h"

#include <fmt/core.h>

/// The phrases that findings are made of.
namespace clscope::findings {

using api::Function;
using api::Meaning;
using api::ObjectKind;
using model::CallId;
using model::CommandId;
using model::Model;
using model::ObjectId;
using model::ProcessId;

/// "clFinish"
std::string_view functionOf(const Model& model, CallId call);
/// "kernel 'scale'" for a launch, and otherwise the name of the call that enqueued or recorded it.
std::string actorOf(const Model& model, CommandId command);
/// "Kernel 'scale'". The checks see a command buffer only as a whole, so where later kernels in it use the
/// same memory, "Kernel 'scale', or a later one in command buffer 1,".
std::string culpritOf(const Model& model, const model::Violation& violation);
/// "buffer 1 (4 KiB)", and for a kernel's argument "buffer 1 (4 KiB) through argument 0 (in)".
std::string reachedObject(const Model& model, CommandId command, ObjectId object, int kernelArgument);
/// "argument 0 (in)" of a kernel object.
std::string argumentOf(const Model& model, ObjectId kernel, std::size_t index);

/// "buffer", "sub-buffer", "SVM allocation", "user event"
std::string_view nounOf(const Model& model, ObjectId object);
/// "clReleaseMemObject"
std::string_view releaseFunctionOf(ObjectKind kind);
/// "a, b and c"; past `limit` items, "a, b and 3 more".
std::string listed(const std::vector<std::string>& items, std::size_t limit = 4);
std::string capitalized(std::string text);

/// Line `number`, counted from 1.
std::string_view lineOf(std::string_view text, int number);

bool isUserEvent(const Model& model, ObjectId event);

/// "created here" and, once the program has let go of it, "released here".
std::vector<Related> lifeOf(const Model& model, ObjectId object);
/// "buffer 1 (4 KiB) created here"; nothing for an object that no traced call created.
void relateCreation(const Model& model, ObjectId object, std::vector<Related>& related);

} // namespace clscope::findings
