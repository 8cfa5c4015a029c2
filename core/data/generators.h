#pragma once

#include "core/data/array.h"

namespace clscope::data {

/// Makes `zeros`, `constant(V)`, `ramp(START, STEP)`, `random(SEED, LOW, HIGH)` or `values(A, B, ...)`.
/// Only `values` can do without a shape. Throws Error.
Array generate(std::string_view generator, ElementType type, const Shape& shape);

} // namespace clscope::data
