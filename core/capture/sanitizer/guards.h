#pragma once

#include "core/capture/sanitizer/registry.h"

/// Guard zones around buffers and SVM allocations, and the disguise that keeps them out of the program's
/// sight. A guarded buffer is a sub-buffer of a padded one, so the driver still checks the ranges of
/// transfers.
namespace clscope::capture::sanitizer {

/// Makes the call, with guard zones where that is possible, and fills in what `object` needs to know of them.
void createMemory(Invocation& call, Tracked& object);
/// Corrects the answer to clGetMemObjectInfo or clGetImageInfo.
void disguiseMemory(const Invocation& call, const Tracked& object);

} // namespace clscope::capture::sanitizer
