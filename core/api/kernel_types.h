#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

/// OpenCL C's types, and what a kernel's parameters take.
namespace clscope::api {

enum class Scalar : std::uint8_t { Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double };
inline constexpr int scalarCount = static_cast<int>(Scalar::Double) + 1;

std::size_t bytesOf(Scalar scalar);
constexpr bool isFloating(Scalar scalar) {
    return scalar >= Scalar::Half;
}

/// One of OpenCL C's scalar or vector types.
struct ElementType {
    Scalar scalar = Scalar::Float;
    int width = 1;

    /// Components in memory: a vector of three is stored as one of four.
    std::size_t stride() const { return width == 3 ? 4 : width; }
    std::size_t bytes() const { return stride() * bytesOf(scalar); }
    std::string name() const;
    bool operator==(const ElementType&) const = default;
};

/// Reads exactly "float", "uchar4" or "unsigned int". None for a struct or a typedef.
std::optional<ElementType> builtInType(std::string_view name);

/// What the driver says of one parameter of a kernel.
struct KernelParameter {
    enum class Kind : std::uint8_t { Unknown, Value, Global, Constant, Local, Image, Pipe, Sampler, Queue };

    std::string name;
    std::string type;                 ///< "float*", "uint4", "image2d_t"
    std::uint32_t addressSpace = 0;   ///< CL_KERNEL_ARG_ADDRESS_*; zero when the driver gave no information.
    std::uint32_t access = 0;         ///< CL_KERNEL_ARG_ACCESS_*
    std::uint64_t typeQualifiers = 0; ///< CL_KERNEL_ARG_TYPE_*

    /// Takes the answer to one query of clGetKernelArgInfo.
    void learn(std::uint32_t query, std::string_view answer);

    Kind kind() const;
    /// Whether its value is a cl_mem.
    bool takesMemory() const;
    /// Whether its declaration forbids the kernel to write, or to read.
    bool isReadOnly() const;
    bool isWriteOnly() const;
    /// As the source spells it, without a pointer's star.
    std::string typeName() const { return type.substr(0, type.find_last_not_of("* ") + 1); }
    /// The type of the value, or of what it points to, if that is built in.
    std::optional<ElementType> elementType() const;

    auto operator<=>(const KernelParameter&) const = default;
};

/// The queries that KernelParameter::learn() takes.
extern const std::array<std::uint32_t, 5> kernelParameterQueries;

} // namespace clscope::api
