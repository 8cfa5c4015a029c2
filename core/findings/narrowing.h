#pragma once

#include "core/findings/finding.h"
#include "core/query/filter.h"

namespace clscope::findings {

/// The findings whose first call overlaps the range, and whose call or text passes the filter.
std::vector<Finding> passing(std::vector<Finding> all, const model::Model& model, model::TimeRange range,
                             const query::Filter& filter);

/// Whether a finding is about an object: its own, or another of those that leaked from the same line.
bool concerns(const model::Model& model, const Finding& finding, model::ObjectId object);

} // namespace clscope::findings
