#pragma once

#include "core/lab/experiment/experiment.h"
#include "core/lab/worker/signature.h"

/// First guesses, so that a pasted kernel runs before anything has been filled in.
namespace clscope::lab {

/// Brings the launches in line with the kernels as they are now: there is at least one, each parameter has an
/// argument and no argument is left over. Those that go are kept in `shelved`, in case their parameter
/// returns.
void fitToProgram(Experiment& experiment, const Program& program, Pairs& shelved);

/// After a buffer took on a file's shape: gives that shape to what had the size of the buffer's launches,
/// which is their global size, their other generated buffers, and arguments such as `n` or `width`.
void followShape(Experiment& experiment, const std::string& buffer, const data::Shape& shape);

} // namespace clscope::lab
