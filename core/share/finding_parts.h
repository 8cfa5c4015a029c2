#pragma once

#include "core/findings/finding.h"
#include "core/model/statistics.h"

/// Which parts of a run a finding needs, and whether a copy has it.
namespace clscope::share {

/// The choices worth trying, the one with the fewest calls first. The last is the whole session. Rules do not
/// say what they looked at, so only trying tells which is enough.
std::vector<std::vector<model::TimeRange>> rangesToTry(const model::Model& model,
                                                       const findings::Finding& finding);

/// Equal for one mistake in a session and in any part of it: its rule, its call's line and its kernel's.
std::string identityOf(const model::Model& model, const findings::Finding& finding);

/// Whether `other`, of a copy, tells all that `finding` does, apart from its figures.
bool tellsTheSame(const model::Model& model, const findings::Finding& finding, const model::Model& copy,
                  const findings::Finding& other);

} // namespace clscope::share
