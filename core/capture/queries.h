#pragma once

#include "core/capture/invocation.h"

#include <optional>
#include <string>
#include <vector>

/// The layer's own clGet...Info calls.
namespace clscope::capture {

/// A value of fixed size; zero when the query fails.
template <typename Value, typename Query, typename... Subject>
Value ask(Query query, Subject... subject) {
    Value value{};
    return query && query(subject..., sizeof value, &value, nullptr) == CL_SUCCESS ? value : Value{};
}

/// An answer of any size.
template <typename Query, typename... Subject>
std::optional<std::string> askBytes(Query query, Subject... subject) {
    std::size_t size = 0;
    if (!query || query(subject..., 0, nullptr, &size) != CL_SUCCESS)
        return {};
    std::string bytes(size, '\0');
    if (size > 0 && query(subject..., size, bytes.data(), nullptr) != CL_SUCCESS)
        return {};
    return bytes;
}

template <typename Query, typename... Subject>
std::string askText(Query query, Subject... subject) {
    std::string text = askBytes(query, subject...).value_or("");
    text.resize(std::min(text.size(), text.find('\0')));
    return text;
}

template <typename Query, typename... Subject>
std::vector<cl_device_id> askDevices(Query query, Subject... subject) {
    const std::string bytes = askBytes(query, subject...).value_or("");
    std::vector<cl_device_id> devices(bytes.size() / sizeof(cl_device_id));
    bytes.copy(reinterpret_cast<char*>(devices.data()), devices.size() * sizeof(cl_device_id));
    return devices;
}

} // namespace clscope::capture
