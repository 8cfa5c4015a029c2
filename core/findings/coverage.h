#pragma once

#include "core/findings/finding.h"

namespace clscope::findings {

/// What the recording missed, and what its options let the rules look for. Rules add gaps of their own.
Coverage coverageOf(const model::Model& model);

/// Whether the recording has what a rule needs.
bool looksFor(const session::Recording& recording, Needs needs);
/// "--sanitize"
std::string_view optionFor(Needs needs);
std::vector<Rule> rulesThatNeed(Needs needs);

/// "No findings." and the scope, unless a gap leaves that open.
std::string describeNoFindings(const Coverage& coverage);
/// "Checked all 75 calls, and the bounds in 8 of 8 launches; races, ..."
std::string describeShare(const session::Recording& recording, const Share& share);

} // namespace clscope::findings
