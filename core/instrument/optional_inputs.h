#pragma once

#include "core/instrument/origins.h"

namespace clscope::instrument {

/// Whether a work-item can store a result in global memory and reach its end, all without reading through
/// the parameter. A guard that skips the stores along with the reads does not make an input optional.
std::vector<bool> findOptionalInputs(const Survey& survey, const Origins& origins);

} // namespace clscope::instrument
