#pragma once

#include "core/data/element_type.h"

#include <vector>

namespace clscope::data {

inline constexpr std::uint64_t maxArrayBytes = std::uint64_t{64} << 30;

/// Extents in elements, slowest first, as NumPy gives them: rows, then columns.
using Shape = std::vector<std::uint64_t>;

/// Reads "1024" or "480x640". Throws Error.
Shape parseShape(std::string_view text);
std::string formatShape(const Shape& shape, std::string_view separator = "x");
std::uint64_t productOf(const Shape& shape);
/// Throws Error for an empty shape, or one past maxArrayBytes.
std::uint64_t bytesOf(ElementType type, const Shape& shape);

/// The contents of a buffer or image, laid out as the device has them.
struct Array {
    ElementType type;
    Shape shape;
    std::string bytes;

    static Array zeros(ElementType type, Shape shape);

    std::size_t elements() const { return bytes.size() / type.bytes(); }
    /// Its values are its elements' components, in order and without padding.
    std::size_t values() const { return elements() * type.width; }
    std::size_t offsetOf(std::size_t value) const {
        return (type.width == 3 ? value + value / 3 : value) * bytesOf(type.scalar);
    }
    Number operator[](std::size_t value) const { return load(type.scalar, &bytes[offsetOf(value)]); }

    /// The shape with a vector's components as one more axis.
    Shape valueShape() const;
    std::string describe() const; ///< "float4[480, 640]"
    /// "[12]", "[3, 4].s1"
    std::string positionOf(std::size_t value) const;
};

/// What was changed or assumed to make data usable, as clauses for the user: "its values were rounded".
using Notes = std::vector<std::string>;

/// Gives rows of three values a fourth, if `width` is 4. That is opaque for a picture, and otherwise zero.
Array padChannels(Array array, int width, Notes& notes);
/// Like convert(), but it pads channels, and rounds floating values to a narrower floating type.
Array adapt(Array array, ElementType type, Notes& notes);
/// The same values as another type. Throws Error, naming the first value that would change.
Array convert(Array array, ElementType type);

} // namespace clscope::data
