#pragma once

#include "core/capture/sanitizer/guarded_images.h"

#include <atomic>

/// Guard zones around buffers and SVM allocations, and the disguise that keeps them out of the program's
/// sight. A guarded buffer is a sub-buffer of a padded one, so the driver still checks the ranges of
/// transfers.
namespace clscope::capture {

struct GuardSizes {
    Word front = 0;
    Word rear = 0; ///< Zero when the object can't be padded.
};

/// The part of a guarded object. It counts towards what all guards may take.
struct Guards : GuardSizes {
    Guards(GuardSizes sizes, cl_mem larger);
    Guards(const Guards&) = delete;
    Guards& operator=(const Guards&) = delete;
    ~Guards();

    const Owned<cl_mem> padded; ///< Null for SVM.
    std::atomic<bool> needsPlacing = false;
};

/// Both zero if it has none.
GuardSizes guardsOf(const Tracked& object);

/// Passes on a call that creates memory, with guard zones where that is possible.
void createGuarded(Invocation& call);

/// Corrects the answer to clGetMemObjectInfo or clGetImageInfo.
void disguiseMemory(const Invocation& call, const Tracked& object);

} // namespace clscope::capture
