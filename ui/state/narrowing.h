#pragma once

#include "core/findings/finding.h"
#include "core/query/filter.h"

namespace clscope::ui {

/// The findings whose first call overlaps the range, and whose call or text passes the filter.
std::vector<findings::Finding> passing(std::vector<findings::Finding> all, const model::Model& model,
                                       model::TimeRange range, const query::Filter& filter);

/// Whether a finding is about an object: its own, or another of those that leaked from the same line.
bool concerns(const model::Model& model, const findings::Finding& finding, model::ObjectId object);

} // namespace clscope::ui
