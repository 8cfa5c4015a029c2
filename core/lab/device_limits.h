#pragma once

#include "core/devices/devices.h"

#include <array>

namespace clscope::lab {

/// What an experiment is checked against before it reaches the driver.
struct DeviceLimits {
    std::string id;
    std::string name;
    std::uint64_t maxBufferBytes = 0;
    std::uint64_t localBytes = 0;
    std::uint64_t constantBytes = 0;
    std::uint64_t alignmentBytes = 1;
    std::uint64_t maxGroupSize = 0;
    std::array<std::uint64_t, 3> maxLocalSize{};
    bool images = false;
    bool nonUniformGroups = false;
    std::uint64_t globalBytes = 0;
    bool gpu = false;
    std::uint32_t addressBits = 0;
    std::uint64_t parameterBytes = 0;
};

DeviceLimits limitsOf(const devices::Device& device);

} // namespace clscope::lab
