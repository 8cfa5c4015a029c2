#pragma once

#include "core/capture/owned.h"
#include "core/capture/tracking/tracked.h"

/// A guarded buffer is a sub-buffer, and some drivers can't lay an image over one of those.
namespace clscope::capture {

/// The part of an image that lies over a copy of its buffer. The padding stage keeps the two alike.
struct Mirror {
    Owned<cl_mem> buffer;
};

/// Passes on the call that creates such an image. True if the driver now takes another buffer for its parent.
bool createImageOverGuarded(Invocation& call, Tracked& image);

} // namespace clscope::capture
