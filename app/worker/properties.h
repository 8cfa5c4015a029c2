#pragma once

#include "core/api/opencl.h"
#include "core/devices/devices.h"

namespace clscope::devices {

std::vector<Property> propertiesOf(cl_platform_id platform);
std::vector<Property> propertiesOf(cl_device_id device);

} // namespace clscope::devices
