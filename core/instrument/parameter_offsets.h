#pragma once

#include "core/instrument/origins.h"

namespace clscope::instrument {

/// ParameterFacts::offsets for each of the kernel's parameters.
std::vector<std::vector<std::uint32_t>> offsetsOfParameters(const Survey& survey, const Origins& origins);

} // namespace clscope::instrument
