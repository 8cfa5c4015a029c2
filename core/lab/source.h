#pragma once

#include "core/lab/experiment/experiment.h"
#include "core/lab/worker/protocol.h"

/// An experiment's code on its way to the compiler.
namespace clscope::lab {

/// A quick test that can only rule includes out, for where the compiler has not been asked.
bool mayInclude(const Experiment& experiment);
/// All but the program's id.
protocol::Build buildRequestOf(const Experiment& experiment);
/// The code with the text of each included file in the place of its #include, as far as clscope-compiler can
/// tell without a device.
std::string codeWithIncludes(const Experiment& experiment);
/// The same as it was built. Nothing if it may include files that are not known.
std::optional<std::string> builtCodeWithIncludes(const Experiment& experiment, const Program& program);
/// Gives the parameters the fields of their structs, which drivers do not tell. They stay unknown if
/// clscope-compiler could not say, or if it gives a struct another size than the driver does.
void addStructLayouts(Program& program);
/// One line, with the log's first error.
std::string describeBuildFailure(const Experiment& experiment, const std::string& log);

} // namespace clscope::lab
