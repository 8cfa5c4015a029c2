#pragma once

#include "core/api/opencl.h"

#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Asking the driver: `answer(clGetDeviceInfo, device, CL_DEVICE_NAME)`.
namespace clscope::devices {

/// The bytes of a clGet*Info answer; nothing when the driver refuses the query.
template <typename Function, typename... Subject>
std::optional<std::string> answer(Function query, Subject... subject) {
    std::size_t size = 0;
    if (query(subject..., 0, nullptr, &size) != CL_SUCCESS)
        return std::nullopt;
    std::string bytes(size, '\0');
    if (size > 0 && query(subject..., size, bytes.data(), nullptr) != CL_SUCCESS)
        return std::nullopt;
    return bytes;
}

template <typename Function, typename... Subject>
std::string textAnswer(Function query, Subject... subject) {
    const std::string bytes = answer(query, subject...).value_or("");
    return bytes.substr(0, bytes.find('\0'));
}

template <typename Value, typename Function, typename... Subject>
Value valueAnswer(Function query, Subject... subject) {
    Value value{};
    return query(subject..., sizeof value, &value, nullptr) == CL_SUCCESS ? value : Value{};
}

std::vector<cl_platform_id> platformHandles();
std::vector<cl_device_id> deviceHandles(cl_platform_id platform);

/// The device with that Device::id. Throws Error.
cl_device_id deviceHandle(std::string_view id);

} // namespace clscope::devices
