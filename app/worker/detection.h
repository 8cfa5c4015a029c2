#pragma once

#include "core/api/queries.h"
#include "core/devices/devices.h"

/// Finding the driver's handles, and asking about them.
namespace clscope::devices {

using api::answer;
using api::textAnswer;
using api::valueAnswer;

/// Loads every driver into this process.
Inventory detect();

/// The device with that Device::id. Throws Error.
cl_device_id deviceHandle(std::string_view id);

} // namespace clscope::devices
