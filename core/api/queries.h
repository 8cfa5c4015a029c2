#pragma once

#include "core/api/kernel_types.h"
#include "core/api/opencl.h"

#include <cstring>
#include <vector>

/// Asking a driver, as in `textAnswer(clGetDeviceInfo, device, CL_DEVICE_NAME)`, and reading its answers.
namespace clscope::api {

inline std::string textIn(std::string_view answer) {
    return std::string(answer.substr(0, answer.find('\0')));
}

/// A short answer is padded with zeros.
template <typename Value>
Value valueIn(std::string_view answer) {
    Value value{};
    answer.copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
}

/// The bytes of an answer; nothing when the driver refuses the query.
template <typename Query, typename... Subject>
std::optional<std::string> answer(Query query, Subject... subject) {
    std::size_t size = 0;
    if (query(subject..., 0, nullptr, &size) != CL_SUCCESS)
        return std::nullopt;
    std::string bytes(size, '\0');
    if (size > 0 && query(subject..., size, bytes.data(), nullptr) != CL_SUCCESS)
        return std::nullopt;
    return bytes;
}

template <typename Query, typename... Subject>
std::string textAnswer(Query query, Subject... subject) {
    return textIn(answer(query, subject...).value_or(""));
}

/// Zero when the driver refuses the query.
template <typename Value, typename Query, typename... Subject>
Value valueAnswer(Query query, Subject... subject) {
    Value value{};
    return query(subject..., sizeof value, &value, nullptr) == CL_SUCCESS ? value : Value{};
}

template <typename Value, typename Query, typename... Subject>
std::vector<Value> listAnswer(Query query, Subject... subject) {
    const std::string bytes = answer(query, subject...).value_or("");
    std::vector<Value> values(bytes.size() / sizeof(Value));
    bytes.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(Value));
    return values;
}

/// `query` is clGetKernelArgInfo.
template <typename Query>
KernelParameter parameterAnswer(Query query, cl_kernel kernel, cl_uint index) {
    KernelParameter parameter;
    for (const cl_uint name : kernelParameterQueries)
        parameter.learn(name, answer(query, kernel, index, name).value_or(""));
    return parameter;
}

} // namespace clscope::api
