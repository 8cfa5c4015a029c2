#pragma once

#include "core/instrument/survey.h"
#include "core/twin/source.h"

/// The expression that a user has asked about. It is put into the kernel's text, so that Clang gives it its
/// meaning and the passes guard its accesses.
namespace clscope::instrument {

/// The unit, with its `expression` evaluated before its `expressionLine` runs. Throws Unsupported if nothing
/// runs there.
twin::Expanded withWatchedExpression(twin::Expanded unit, const Survey& survey);

/// Finds it in such a unit. Null if there is none. Throws Unsupported if it is no number, or changes
/// anything.
const Expr* watchedExpressionOf(const Survey& survey);

} // namespace clscope::instrument
