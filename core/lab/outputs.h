#pragma once

#include "core/lab/buffers.h"

/// What is done with the buffers after an experiment's last step.
namespace clscope::lab {

/// Compares each buffer with what it expects, and fails the result for the first that differs.
void checkOutputs(const Experiment& experiment, Buffers& buffers, RunResult& result);
/// Throws Error.
void saveOutputs(const Experiment& experiment, Buffers& buffers, RunResult& result);

} // namespace clscope::lab
