#pragma once

#include "core/capture/sanitizer/inspection.h"

namespace clscope::capture::sanitizer {

/// Has the inspection look for writes outside each argument's memory, and for writes to read-only memory.
/// `shape` is equal for launches of one kernel with the same sizes.
void planLaunchChecks(Inspection& inspection, const std::vector<KernelArgument>& arguments, Word shape);

} // namespace clscope::capture::sanitizer
