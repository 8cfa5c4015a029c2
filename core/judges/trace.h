#pragma once

#include "core/judges/group.h"

namespace clscope::judges {

/// The steps of one work-item in a tracing twin's log. Empty if it has no column there.
std::vector<Step> traceOf(const Evidence& evidence, const twin::Log& log, std::uint32_t item);

} // namespace clscope::judges
