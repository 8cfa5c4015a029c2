#pragma once

#include "core/capture/sanitizer/registry.h"

/// Guard zones around buffers and SVM allocations, and the disguise that keeps them out of the program's
/// sight. A guarded buffer is a sub-buffer of a padded one, so the driver still checks the ranges of
/// transfers.
namespace clscope::capture::sanitizer {

/// Makes the call, with guard zones where that is possible, and fills in what `object` needs to know of them.
void createMemory(Invocation& call, Tracked& object);
using Origins = std::array<std::array<Word, 3>, 2>;
/// Points a rectangular or image copy at the padded buffers themselves: PoCL crashes on sub-buffers there.
/// The call's new origins are kept in `origins`.
void addressPaddedBuffers(Invocation& call, Origins& origins);

/// Corrects the answer to clGetMemObjectInfo or clGetImageInfo.
void disguiseMemory(const Invocation& call, const Tracked& object);

} // namespace clscope::capture::sanitizer
