#pragma once

#include "core/lab/experiment/experiment.h"

/// experiment.toml. Nothing here builds or runs anything, and every function throws Error.
namespace clscope::lab {

/// Reads the text alone: the code of a `source` stays unread. `file` is for messages and relative paths.
Experiment parseExperiment(std::string_view text, const std::filesystem::path& file);
std::string formatExperiment(const Experiment& experiment);

/// An experiment with its code. A file that does not end in .toml is a source, and gives one with no steps.
Experiment loadExperiment(const std::filesystem::path& file);
/// Writes the experiment and its source, each only if it has changed, so that comments last while they can.
void saveExperiment(const Experiment& experiment);

} // namespace clscope::lab
