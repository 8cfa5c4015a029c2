#include "core/lab/device_limits.h"

#include <algorithm>

namespace clscope::lab {
namespace {

/// Zero or empty when the driver refused the query.
template <typename Value>
Value propertyOf(const devices::Device& device, std::string_view query) {
    for (const devices::Property& property : device.properties)
        if (property.query == query)
            return std::get<Value>(property.value);
    return {};
}

} // namespace

DeviceLimits limitsOf(const devices::Device& device) {
    const auto number = [&](std::string_view query) { return propertyOf<std::uint64_t>(device, query); };
    auto sizes = propertyOf<std::vector<std::uint64_t>>(device, "CL_DEVICE_MAX_WORK_ITEM_SIZES");
    sizes.resize(3, 1);
    const bool version2 = propertyOf<std::string>(device, "CL_DEVICE_VERSION").starts_with("OpenCL 2.");
    return {device.id,
            device.name,
            number("CL_DEVICE_MAX_MEM_ALLOC_SIZE"),
            number("CL_DEVICE_LOCAL_MEM_SIZE"),
            number("CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE"),
            std::max<std::uint64_t>(1, number("CL_DEVICE_MEM_BASE_ADDR_ALIGN") / 8),
            number("CL_DEVICE_MAX_WORK_GROUP_SIZE"),
            {sizes[0], sizes[1], sizes[2]},
            propertyOf<bool>(device, "CL_DEVICE_IMAGE_SUPPORT"),
            version2 || propertyOf<bool>(device, "CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT"),
            number("CL_DEVICE_GLOBAL_MEM_SIZE"),
            device.summary.starts_with("GPU"),
            static_cast<std::uint32_t>(number("CL_DEVICE_ADDRESS_BITS")),
            number("CL_DEVICE_MAX_PARAMETER_SIZE")};
}

} // namespace clscope::lab
