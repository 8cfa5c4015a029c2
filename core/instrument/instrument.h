#pragma once

#include "core/twin/facts.h"
#include "core/twin/twin.h"

/// Parses OpenCL C with Clang's libraries, and writes a kernel's twin. printer.h says how.
/// Source that can't be handled gives an answer with a `problem`.
namespace clscope::instrument {

twin::Expanded expand(const twin::Source& source);
twin::Twin rewrite(const twin::TwinRequest& request);
twin::Facts describe(const twin::FactsRequest& request);
twin::Review review(const twin::ReviewRequest& request);

} // namespace clscope::instrument
