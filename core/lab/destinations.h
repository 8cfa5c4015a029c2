#pragma once

#include "core/lab/experiment/experiment.h"
#include "core/lab/worker/signature.h"

/// Which files the lab may write. An experiment may come from anyone, and a name is easily mistyped. Every
/// check throws Error.
namespace clscope::lab {

std::filesystem::path savedFileOf(const Experiment& experiment, const BufferSpec& spec);

/// Refuses the experiment's own file, its source, its data, and what the program, if it has been built,
/// includes.
void requireNoInput(const std::filesystem::path& file, const Experiment& experiment, const Program& program);

/// Refuses a file that lies outside the experiment's folder, or that a link leads out of it.
void requireBelowFolder(const std::filesystem::path& file, const Experiment& experiment);

/// Refuses a buffer's `save` that would leave the experiment's folder, replace an input or a file of another
/// kind, or be written twice. `others` are the files that the same command writes besides.
void checkSaves(const Experiment& experiment, const Program& program,
                std::vector<std::filesystem::path> others = {});

} // namespace clscope::lab
