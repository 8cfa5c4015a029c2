#pragma once

#include "core/api/limits.h"
#include "core/devices/devices.h"

#include <filesystem>

namespace clscope::devices {

inline constexpr std::string_view modestDevice = "modest";

/// The devices in a file of `clscope devices --json`. Throws Error, also if there are none.
Inventory inventoryIn(const std::filesystem::path& file);

/// What --as-device names: "modest", or a file of `clscope devices --json` as FILE or FILE:P:D. Throws Error.
api::OtherDevice otherDeviceNamed(const std::string& choice, const std::filesystem::path& folder = {});

} // namespace clscope::devices
