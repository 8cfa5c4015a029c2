#pragma once

#include "core/api/opencl.h"

#include <algorithm>
#include <bit>
#include <cstdint>

/// What the layer, which chooses the commands to time, and the model, which estimates the others, agree on.
namespace clscope::api {

inline constexpr cl_uint nvidiaVendor = 0x10de; ///< CL_DEVICE_VENDOR_ID

/// The nanoseconds that a command's times cost the program when they are read and recorded.
inline constexpr std::int64_t costOfReadingTimes = 1'000;

/// The same with the cost of taking them, which is inside the driver and can't be seen from the layer. The
/// figure for a GPU was measured on NVIDIA's.
constexpr std::int64_t costOfTiming(cl_device_type device) {
    return device & CL_DEVICE_TYPE_CPU ? costOfReadingTimes : 9'000;
}

/// Equal for sizes within a quarter of each other at most. Commands of one class stand for each other.
constexpr std::uint64_t sizeClassOf(std::uint64_t size) {
    const auto dropped = static_cast<std::uint64_t>(std::max<int>(std::bit_width(size), 3) - 3);
    return 4 * dropped + (size >> dropped);
}

} // namespace clscope::api
