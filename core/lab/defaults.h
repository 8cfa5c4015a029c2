#pragma once

#include "core/lab/code_hints.h"

/// First guesses, so that a pasted kernel runs before anything has been filled in.
namespace clscope::lab {

/// What fitToProgram() remembers from one edit of the code to the next.
struct FitMemory {
    Pairs shelvedArguments; ///< Of parameters that went, in case they return.
    StatedSizes stated; ///< Sizes from comments are taken when they change, and are the user's from then on.
    bool hasOwnSizes = false; ///< It was opened with steps, so what the comments say at first is not taken.
};

/// Brings the launches in line with the kernels as they are now: there is at least one, each parameter has an
/// argument and no argument is left over.
void fitToProgram(Experiment& experiment, const Program& program, FitMemory& memory);

/// Fills a buffer from "@FILE", whose contents have that shape. If the buffer's shape names arguments, as
/// "M, K" does, they take the file's extents. Otherwise whatever had the size of the buffer's launches takes
/// the new shape: their global size, their other generated buffers, and arguments such as `n` or `width`.
void fillFromFile(Experiment& experiment, const std::string& buffer, const std::string& fill,
                  const data::Shape& shape);
/// The shape that the buffer would have with that fill. Throws Error.
data::Shape shapeOfFill(Experiment experiment, const Program& program, const std::string& buffer,
                        const std::string& fill);

} // namespace clscope::lab
