#pragma once

#include "core/instrument/survey.h"
#include "core/twin/source.h"

namespace clscope::instrument {

/// The unit with the kernel's `float` variables and arithmetic in `double`. Its arguments and memory keep
/// their types, so it runs on the same data, and a value is rounded when it is stored there. So do variables
/// whose address is taken, and builtins that have no form for `double`.
twin::Expanded inDoublePrecision(twin::Expanded unit, const Survey& survey);

} // namespace clscope::instrument
