#pragma once

#include "core/api/opencl.h"
#include "core/data/element_type.h"

#include <CL/cl_half.h>

#include <array>
#include <cmath>
#include <cstring>
#include <limits>

/// The C++ type behind each Scalar, for loops that must not decide on the type at every value.
namespace clscope::data {

class Half {
public:
    Half() = default;
    explicit Half(Number value) : m_bits(cl_half_from_double(static_cast<double>(value), CL_HALF_RTE)) {}
    operator float() const { return cl_half_to_float(m_bits); }

private:
    cl_half m_bits;
};

/// Calls `function` with a value of the scalar's C++ type.
template <typename Function>
auto withScalar(Scalar scalar, Function function) {
    switch (scalar) {
    case Scalar::Char: return function(std::int8_t{});
    case Scalar::UChar: return function(std::uint8_t{});
    case Scalar::Short: return function(std::int16_t{});
    case Scalar::UShort: return function(std::uint16_t{});
    case Scalar::Int: return function(std::int32_t{});
    case Scalar::UInt: return function(std::uint32_t{});
    case Scalar::Long: return function(std::int64_t{});
    case Scalar::ULong: return function(std::uint64_t{});
    case Scalar::Half: return function(Half{});
    case Scalar::Float: return function(float{});
    case Scalar::Double: break;
    }
    return function(double{});
}

template <typename Value>
Value loadAs(const char* bytes) {
    Value value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

/// What the bytes are too few for is zero.
template <typename Value>
Value loadAs(std::string_view bytes) {
    std::array<char, sizeof(Value)> whole{};
    bytes.copy(whole.data(), whole.size());
    return loadAs<Value>(whole.data());
}

template <typename Value>
bool storeAs(Number number, char* bytes) {
    if constexpr (std::is_integral_v<Value>)
        if (!(number >= std::numeric_limits<Value>::min() && number <= std::numeric_limits<Value>::max()))
            return false;
    const auto value = static_cast<Value>(number);
    std::memcpy(bytes, &value, sizeof value);
    if constexpr (std::is_integral_v<Value>)
        return static_cast<Number>(value) == number;
    else
        return std::isinf(number) || !std::isinf(static_cast<double>(value));
}

} // namespace clscope::data
