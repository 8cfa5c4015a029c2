#pragma once

#include "core/findings/finding.h"
#include "core/model/session_set.h"

namespace clscope::findings {

/// What is wrong with several sessions as the ranks of one job. Ask after model::forEachMember().
std::vector<Gap> gapsOf(const model::SessionSet& set);

} // namespace clscope::findings
