#pragma once

#include "core/data/array.h"

namespace clscope::data {

/// Makes `zeros`, `constant(V)`, `ramp(START, STEP)`, `random(SEED, LOW, HIGH)` or `values(A, B, ...)`.
/// Only `values` can do without a shape. Throws Error.
Array generate(std::string_view generator, ElementType type, const Shape& shape);

/// A ramp or random generator: value i is start + scale * i, or with a seed, start + scale * (a number in [0,
/// 1)).
struct Formula {
    std::optional<std::uint64_t> seed;
    double start = 0;
    double scale = 1;
};
/// Nothing for any other text. Throws Error.
std::optional<Formula> formulaOf(std::string_view generator, Scalar scalar);

} // namespace clscope::data
