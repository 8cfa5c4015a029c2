#pragma once

#include "core/lab/experiment/experiment.h"
#include "core/lab/results.h"

namespace clscope::lab {

enum class Language : std::uint8_t { C, Python };

/// Throws Error if a file is there that is neither empty nor a program that emitProgram() wrote in that
/// language.
void requireEmittedOrNothing(const std::filesystem::path& file, Language language);

/// Writes a host program that does what the experiment does, and needs nothing of clscope. `build` is the
/// experiment's, and gets the files written and any notes about the data. Large data goes to files beside the
/// program. Throws Error, and writes nothing, if that would replace an input or a file of another kind.
void emitProgram(const Experiment& experiment, RunResult& build, Language language,
                 const std::filesystem::path& file);

} // namespace clscope::lab
