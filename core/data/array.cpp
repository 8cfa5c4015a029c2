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

Array convert(Array array, ElementType type) {
    Shape shape = regrouped(array, type.width);
    if (type.scalar == array.type.scalar && (type.width == 3) == (array.type.width == 3))
        return {type, std::move(shape), std::move(array.bytes)};

    Array converted = Array::zeros(type, std::move(shape));
    for (std::size_t index = 0, count = array.values(); index < count; ++index) {
        const Number value = array[index];
        char* place = &converted.bytes[converted.offsetOf(index)];
        if (!store(type.scalar, value, place) || (load(type.scalar, place) != value && !std::isnan(value)))
            throw Error(fmt::format("it holds {}, and its value {} at {} would change as {}",
                                    array.type.name(), formatNumber(array.type.scalar, value),
                                    array.positionOf(index), type.name()));
    }
    return converted;
}

} // namespace clscope::data
