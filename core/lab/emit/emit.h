#pragma once

#include "core/lab/experiment/experiment.h"
#include "core/lab/results.h"

namespace clscope::lab {

enum class Language : std::uint8_t { C, Python };

/// Writes a host program that does what the experiment does, and needs nothing of clscope. `build` is the
/// experiment's. Large data goes to files beside it. Gives all the files written. Throws Error.
std::vector<std::filesystem::path> emitProgram(const Experiment& experiment, const RunResult& build,
                                               Language language, const std::filesystem::path& file);

} // namespace clscope::lab
