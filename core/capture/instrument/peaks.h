#pragma once

#include "core/capture/owned.h"
#include "core/twin/profile.h"

namespace clscope::capture {

/// The first time that a device is asked about, this runs small kernels on a queue of its own for a few
/// seconds. The answer is kept in the user's cache folder.
twin::Peaks peaksOf(cl_context context, cl_device_id device);

} // namespace clscope::capture
