#pragma once

#include "core/instrument/survey.h"
#include "core/twin/facts.h"

namespace clscope::instrument {

/// Notes whether the code that a kernel reaches stores NaN or Inf on purpose, and whether it expects them.
void addNonFiniteUses(const Survey& survey, twin::KernelFacts& facts);

} // namespace clscope::instrument
