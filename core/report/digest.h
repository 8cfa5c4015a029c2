#pragma once

#include "core/findings/finding.h"
#include "core/query/overview.h"
#include "core/query/scope.h"

namespace clscope::report {

/// What takes long to work out for a report.
struct Digest {
    findings::Analysis analysis; ///< With the findings that lie in the scope.
    query::Overview overview;
};

/// It uses two threads.
Digest digestOf(const model::Model& model, const query::Scope& scope);

} // namespace clscope::report
