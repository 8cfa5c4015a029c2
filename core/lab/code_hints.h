#pragma once

#include "core/lab/experiment/experiment.h"
#include "core/lab/worker/signature.h"

/// What a kernel's code and build log suggest about how to launch it.
namespace clscope::lab {

struct StatedSizes {
    std::string global;
    std::string local;
    std::string
        tile; ///< The extents of the first local array, such as "TS, TS": a last guess at the local size.

    bool operator==(const StatedSizes&) const = default;
};
/// Of a program with one kernel, from a comment such as "// global = (N, M / WPT), local = (TS, TS / WPT)".
StatedSizes sizesStatedIn(const Program& program, const std::string& options);

/// How many dimensions the code asks for its work-item's place in.
std::size_t dimensionsOf(const Program& program, const KernelSignature& kernel);

/// C = A B, known by three buffers and the sizes M, N and K.
struct MatrixProduct {
    Pairs shapes; ///< Of each buffer parameter: "M, K".
    std::string global;
    std::string flops;
};
std::optional<MatrixProduct> matrixProductOf(const Program& program, const KernelSignature& kernel);

/// The undeclared names that look like -D options, being in capitals or among Kernel Tuner's, each with a
/// value to start from.
Pairs missingDefinesIn(const std::string& log);
/// The macros whose counts the code uses: those of -D options, and those that it defines unless one does.
Pairs tunableDefinesOf(const Program& program, const std::string& options);
/// "TILE,TILE" for "8, 8" where TILE alone is 8. Empty if no size is such a value.
std::string localSizeFollowing(const Pairs& defines, const std::string& local);
/// Values to try around a -D option's own: "4, 8, 16, 32, 64" for 16.
std::string valuesAround(const std::string& value);

} // namespace clscope::lab
