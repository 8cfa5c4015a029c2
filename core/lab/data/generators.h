#pragma once

#include "core/lab/data/array.h"

namespace clscope::lab {

/// Makes `zeros`, `constant(V)`, `ramp(START, STEP)`, `random(SEED, LOW, HIGH)` or `values(A, B, ...)`.
/// Only `values` can do without a shape. Throws Error.
Array generate(std::string_view generator, ElementType type, const Shape& shape);

} // namespace clscope::lab
