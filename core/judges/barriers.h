#pragma once

#include "core/judges/fault_list.h"
#include "core/judges/group.h"

namespace clscope::judges {

/// Finds barriers and other meetings that only some of a group or sub-group reach, or give other arguments.
void judgeBarriers(const Evidence& evidence, const Group& group, FaultList& faults);

} // namespace clscope::judges
