#pragma once

#include "core/compare/comparison.h"

namespace clscope::compare {

/// Sorts the findings of the two sides into new, fixed, remaining and open ones. One that only a side has is
/// new or fixed only if the other side looked for it.
void compareFindings(Comparison& comparison);

} // namespace clscope::compare
