#pragma once

#include "core/findings/finding.h"
#include "core/query/matcher.h"

namespace clscope::findings {

/// Whether its first call overlaps the range, and that call or its text passes the filter.
bool passes(const Finding& finding, const model::Model& model, model::TimeRange range,
            const query::Matcher& matches);

/// Those for which that holds.
std::vector<Finding> passing(std::vector<Finding> all, const model::Model& model, model::TimeRange range,
                             const query::Filter& filter);

/// Whether a finding is about an object: its own, or another of those that leaked from the same line.
bool concerns(const model::Model& model, const Finding& finding, model::ObjectId object);

} // namespace clscope::findings
