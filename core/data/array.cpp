#include "core/data/array.h"

#include "core/base/error.h"
#include "core/base/units.h"
#include "core/base/words.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

namespace clscope::data {
namespace {

/// The shape of the same values in vectors of another width.
Shape regrouped(const Array& array, int width) {
    if (width == array.type.width)
        return array.shape;
    if (array.values() % width != 0)
        throw Error(
            fmt::format("its {} do not make whole vectors of {}", counted(array.values(), "value"), width));
    Shape shape = array.valueShape();
    if (shape.back() % width != 0)
        return {array.values() / width};
    shape.back() /= width;
    if (width > 1 && shape.back() == 1 && shape.size() > 1)
        shape.pop_back();
    return shape;
}

/// Values may be rounded only if there are notes to say so in.
Array converted(Array array, ElementType type, Notes* notes) {
    Shape shape = regrouped(array, type.width);
    if (type.scalar == array.type.scalar && (type.width == 3) == (array.type.width == 3))
        return {type, std::move(shape), std::move(array.bytes)};

    Array result = Array::zeros(type, std::move(shape));
    std::uint64_t rounded = 0;
    for (std::size_t index = 0, count = array.values(); index < count; ++index) {
        const Number value = array[index];
        char* place = &result.bytes[result.offsetOf(index)];
        const bool fits = store(type.scalar, value, place);
        const bool changed = fits && load(type.scalar, place) != value && !std::isnan(value);
        if (!fits || (changed && !notes))
            throw Error(fmt::format("it holds {}, and its value {} at {} would change as {}",
                                    array.type.name(), formatNumber(array.type.scalar, value),
                                    array.positionOf(index), type.name()));
        rounded += changed ? 1 : 0;
    }
    if (rounded > 0)
        notes->push_back(fmt::format("{} of its {} had to be rounded from {} to {}", formatCount(rounded),
                                     counted(array.values(), "value"), ElementType{array.type.scalar}.name(),
                                     ElementType{type.scalar}.name()));
    return result;
}

} // namespace

Shape parseShape(std::string_view text) {
    Shape shape;
    for (const std::string& piece : split(text, "xX,")) {
        shape.push_back(parseCount(piece).value_or(0));
        if (shape.back() == 0)
            break;
    }
    if (shape.empty() || shape.back() == 0)
        throw Error(fmt::format("{} is not a number of elements, like 1024, or a shape, like 480x640",
                                excerpt(text)));
    return shape;
}

std::string formatShape(const Shape& shape, std::string_view separator) {
    std::vector<std::string> extents;
    for (const std::uint64_t extent : shape)
        extents.push_back(std::to_string(extent));
    return joined(extents, separator);
}

std::uint64_t productOf(const Shape& shape) {
    return std::accumulate(shape.begin(), shape.end(), std::uint64_t{1}, std::multiplies());
}

std::uint64_t bytesOf(ElementType type, const Shape& shape) {
    std::uint64_t bytes = shape.empty() ? 0 : type.bytes();
    for (const std::uint64_t extent : shape) {
        if (bytes > 0 && extent > maxArrayBytes / bytes)
            throw Error(fmt::format("{}[{}] is larger than the limit of {}", type.name(),
                                    formatShape(shape, ", "), formatBytes(maxArrayBytes)));
        bytes *= extent;
    }
    if (bytes == 0)
        throw Error("it has no elements");
    return bytes;
}

Array Array::zeros(ElementType type, Shape shape) {
    const std::uint64_t size = bytesOf(type, shape);
    return {type, std::move(shape), std::string(size, '\0')};
}

Shape Array::valueShape() const {
    Shape axes = shape;
    if (type.width > 1)
        axes.push_back(type.width);
    return axes;
}

std::string Array::describe() const {
    return fmt::format("{}[{}]", type.name(), formatShape(shape, ", "));
}

std::string Array::positionOf(std::size_t value) const {
    Shape position(shape.size());
    std::uint64_t element = value / type.width;
    for (std::size_t axis = shape.size(); axis-- > 0; element /= shape[axis])
        position[axis] = element % shape[axis];
    return fmt::format("[{}]", formatShape(position, ", ")) +
           (type.width > 1 ? fmt::format(".s{:x}", value % type.width) : "");
}

Array padChannels(Array array, int width, Notes& notes) {
    Shape shape = array.valueShape();
    if (width != 4 || shape.size() < 2 || shape.back() != 3)
        return array;
    shape.pop_back();
    const Scalar scalar = array.type.scalar;
    Number fourth = 0;
    if (shape.size() > 1 && (scalar == Scalar::UChar || scalar == Scalar::UShort))
        fourth = scalar == Scalar::UChar ? 0xff : 0xffff;
    Array padded = convert(std::move(array), {scalar, 3}); // A vector of three has the room for a fourth.
    padded.type.width = 4;
    padded.shape = shape;
    for (std::size_t index = 3; index < padded.values(); index += 4)
        store(scalar, fourth, &padded.bytes[padded.offsetOf(index)]);
    notes.push_back(
        fmt::format("it has 3 channels, so a fourth of {} was added", formatNumber(scalar, fourth)));
    return padded;
}

Array adapt(Array array, ElementType type, Notes& notes) {
    const bool floating = isFloating(array.type.scalar) && isFloating(type.scalar);
    return converted(padChannels(std::move(array), type.width, notes), type, floating ? &notes : nullptr);
}

Array convert(Array array, ElementType type) {
    return converted(std::move(array), type, nullptr);
}

} // namespace clscope::data
