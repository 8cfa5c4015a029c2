#include "core/data/generators.h"

#include "core/base/error.h"
#include "core/base/units.h"
#include "core/base/words.h"
#include "core/data/scalars.h"

#include <fmt/core.h>

namespace clscope::data {
namespace {

using Terms = std::vector<std::string>;

double term(const Terms& terms, std::size_t index, double fallback) {
    if (index >= terms.size())
        return fallback;
    const std::optional<Number> number = parseNumber(terms[index]);
    if (!number || !std::isfinite(*number))
        throw Error(fmt::format("{} is not a number", excerpt(terms[index])));
    return static_cast<double>(*number);
}

/// Whole numbers wrap around, as they do in a kernel.
template <typename Function>
void fillWith(Array& array, Function valueAt) {
    withScalar(array.type.scalar, [&]<typename Value>(Value) {
        const bool padded = array.type.width == 3;
        for (std::size_t index = 0, count = array.values(); index < count; ++index) {
            const double number = valueAt(index);
            Value value;
            if constexpr (std::is_integral_v<Value>)
                value = static_cast<Value>(
                    static_cast<std::int64_t>(std::fmin(std::fmax(std::floor(number), -0x1p62), 0x1p62)));
            else
                value = static_cast<Value>(number);
            std::memcpy(&array.bytes[(padded ? index + index / 3 : index) * sizeof value], &value,
                        sizeof value);
        }
    });
}

/// The index-th output of SplitMix64 in [0, 1), with 24 bits so that float holds it exactly.
double uniformAt(std::uint64_t seed, std::uint64_t index) {
    std::uint64_t bits = seed + (index + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return static_cast<double>((bits ^ bits >> 31) >> 40) * 0x1p-24;
}

/// The name and the terms of "ramp(0, 2)".
std::pair<std::string, Terms> parseCall(std::string_view text) {
    text = trimmed(text);
    const std::size_t open = text.ends_with(')') ? text.find('(') : std::string_view::npos;
    return {lowercase(trimmed(text.substr(0, open))),
            open == std::string_view::npos ? Terms() : split(text.substr(open + 1, text.size() - open - 2))};
}

void fillRepeating(Array& array, const Terms& terms) {
    const std::size_t period = std::max<std::size_t>(terms.size(), array.type.width);
    for (std::size_t index = 0; index < period; ++index)
        storeText(array.type.scalar, terms[index % terms.size()], &array.bytes[array.offsetOf(index)]);
    for (std::size_t done = array.offsetOf(period); done < array.bytes.size(); done *= 2)
        std::memcpy(&array.bytes[done], array.bytes.data(), std::min(done, array.bytes.size() - done));
}

} // namespace

std::optional<Formula> formulaOf(std::string_view generator, Scalar scalar) {
    const auto [name, terms] = parseCall(generator);
    if ((name == "ramp" || name == "iota") && terms.size() <= 2)
        return Formula{std::nullopt, term(terms, 0, 0), term(terms, 1, 1)};
    if (name != "random" || terms.size() > 3)
        return std::nullopt;
    const std::optional<std::uint64_t> seed = terms.empty() ? 1 : parseCount(terms[0]);
    if (!seed || terms.size() == 2)
        throw Error("write random, random(SEED) or random(SEED, LOW, HIGH), with a whole number as the seed");
    const double low = term(terms, 1, 0);
    return Formula{seed, low, term(terms, 2, isFloating(scalar) ? 1 : 100) - low};
}

Array generate(std::string_view generator, ElementType type, const Shape& shape) {
    const auto [name, terms] = parseCall(generator);
    const std::size_t width = type.width;

    if (name == "values" && !terms.empty()) {
        Array array = Array::zeros(type, shape.empty() ? Shape{(terms.size() + width - 1) / width} : shape);
        if (array.values() != terms.size())
            throw Error(fmt::format("{} needs {}, not {}", array.describe(), counted(array.values(), "value"),
                                    terms.size()));
        fillRepeating(array, terms);
        return array;
    }
    const bool constant = name == "constant" && (terms.size() == 1 || terms.size() == width);
    const std::optional<Formula> formula = formulaOf(generator, type.scalar);
    if (!constant && !formula && !(name == "zeros" && terms.empty()))
        throw Error(
            fmt::format("{} is none of zeros, constant(V), ramp(START, STEP), random(SEED, LOW, HIGH), "
                        "values(A, B, ...) and @FILE",
                        excerpt(generator)));
    if (shape.empty())
        throw Error(fmt::format("{} needs a shape", excerpt(generator)));

    Array array = Array::zeros(type, shape);
    if (constant)
        fillRepeating(array, terms);
    else if (formula)
        fillWith(array, [known = *formula](std::size_t index) {
            return known.start +
                   known.scale * (known.seed ? uniformAt(*known.seed, index) : static_cast<double>(index));
        });
    return array;
}

} // namespace clscope::data
