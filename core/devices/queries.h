#pragma once

#include "core/api/queries.h"

/// Finding the driver's handles, and asking about them.
namespace clscope::devices {

using api::answer;
using api::textAnswer;
using api::valueAnswer;

std::vector<cl_platform_id> platformHandles();
std::vector<cl_device_id> deviceHandles(cl_platform_id platform);

/// The device with that Device::id. Throws Error.
cl_device_id deviceHandle(std::string_view id);

} // namespace clscope::devices
