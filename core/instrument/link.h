#pragma once

#include "core/twin/source.h"

namespace clscope::instrument {

/// Joins separately compiled units into one, so that bounds can follow pointers from one to another.
twin::Expanded link(const std::vector<twin::Expanded>& units);

} // namespace clscope::instrument
