#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace clscope::data {

enum class Scalar : std::uint8_t { Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double };
inline constexpr int scalarCount = 11;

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

/// Reads "float", "uchar4" or "unsigned int".
std::optional<ElementType> parseElementType(std::string_view name);

/// Holds every value of every scalar type exactly.
using Number = long double;

Number load(Scalar scalar, const char* bytes);
/// Rounds to a floating type. False for a value that overflows, or that is no whole number where one is
/// needed.
bool store(Scalar scalar, Number value, char* bytes);

/// Reads "12", "-1.5e3", "0xff", "2.5f", "nan" or "true".
std::optional<Number> parseNumber(std::string_view text);
/// Throws Error when the text is no number, or one that the type cannot hold.
void storeText(Scalar scalar, std::string_view text, char* bytes);
/// The shortest text that reads back as the same value of that type.
std::string formatNumber(Scalar scalar, Number value);

} // namespace clscope::data
