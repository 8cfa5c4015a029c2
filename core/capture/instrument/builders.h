#pragma once

#include "core/capture/instrument/device_traits.h"

/// NVIDIA's driver does most of a build under one lock, which the program's own builds need too. So large
/// twins are built by clscope-builder, in processes of their own, and the driver's cache hands over the
/// machine code.
namespace clscope::capture {

/// Notes the environment, which says which devices the driver may use and where its cache is. A thread of the
/// program's must call this first, since the program may change its environment while a worker reads it.
void prepareBuilders();

/// The binary of a twin. Empty if it is to be built in this process.
std::string buildElsewhere(cl_device_id device, const DeviceTraits& traits, const twin::Twin& twin,
                           const std::string& options);

} // namespace clscope::capture
