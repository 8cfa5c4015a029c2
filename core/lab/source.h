#pragma once

#include "core/lab/experiment/experiment.h"
#include "core/lab/worker/protocol.h"

/// An experiment's code on its way to the compiler.
namespace clscope::lab {

bool mayInclude(const Experiment& experiment);
/// All but the program's id.
protocol::Build buildRequestOf(const Experiment& experiment);
/// The code with the text of each included file in the place of its #include. Throws Error.
std::string codeWithIncludes(const Experiment& experiment);
/// Asks clscope-compiler for the fields of the structs that the kernels take, which drivers do not tell. They
/// stay unknown if it cannot say, or if it gives a struct another size than the driver does.
void addStructLayouts(const protocol::Build& request, Program& program);
/// One line, with the log's first error.
std::string describeBuildFailure(const Experiment& experiment, const std::string& log);

} // namespace clscope::lab
