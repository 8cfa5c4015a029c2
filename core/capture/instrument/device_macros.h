#pragma once

#include "core/capture/instrument/owned.h"
#include "core/twin/source.h"

namespace clscope::capture {

/// What the device's own compiler makes of these names, under these options. A small kernel is built and run
/// on a queue of the layer's own to find out, and the answers are kept. Empty if that fails.
std::vector<twin::Macro> askDeviceMacros(cl_context context, cl_device_id device, const std::string& options,
                                         const std::vector<std::string>& names);

} // namespace clscope::capture
