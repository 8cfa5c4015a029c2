#pragma once

#include "core/capture/tracking/tracked.h"

/// Guard zones around buffers and SVM allocations, and the disguise that keeps them out of the program's
/// sight. A guarded buffer is a sub-buffer of a padded one, so the driver still checks the ranges of
/// transfers.
namespace clscope::capture {

/// Passes on a call that creates memory, with guard zones where that is possible.
void createGuarded(Invocation& call);

/// Corrects the answer to clGetMemObjectInfo or clGetImageInfo.
void disguiseMemory(const Invocation& call, const Tracked& object);

} // namespace clscope::capture
