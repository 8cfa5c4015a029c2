#pragma once

#include "core/findings/finding.h"

namespace clscope::findings {

/// What the recording missed, and what its options let the rules look for. Rules add gaps of their own.
Coverage coverageOf(const model::Model& model);

} // namespace clscope::findings
