#include "core/data/element_type.h"

#include "core/base/error.h"
#include "core/base/words.h"
#include "core/data/scalars.h"

#include <fmt/core.h>

#include <charconv>

namespace clscope::data {
namespace {

template <typename Value, typename... Format>
std::optional<Number> parseWhole(std::string_view text, Format... format) {
    Value value{};
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), value, format...);
    return problem == std::errc() && end == text.data() + text.size() ? std::optional<Number>(value)
                                                                      : std::nullopt;
}

std::optional<Number> parseMagnitude(std::string_view text) {
    if (text.starts_with('-'))
        return std::nullopt;
    if (text.starts_with("0x") || text.starts_with("0X"))
        return parseWhole<std::uint64_t>(text.substr(2), 16);
    if (const auto whole = parseWhole<std::uint64_t>(text))
        return whole;
    if (const auto real = parseWhole<double>(text))
        return real;
    if (text.ends_with('f') || text.ends_with('F'))
        return parseWhole<double>(text.substr(0, text.size() - 1));
    if (text.ends_with('u') || text.ends_with('U'))
        return parseWhole<std::uint64_t>(text.substr(0, text.size() - 1));
    const std::string word = lowercase(text);
    return word == "true" || word == "false" ? std::optional<Number>(word == "true") : std::nullopt;
}

} // namespace

std::optional<ElementType> parseElementType(std::string_view name) {
    return api::builtInType(lowercase(trimmed(name)));
}

Number load(Scalar scalar, const char* bytes) {
    return withScalar(scalar,
                      [=]<typename Value>(Value) { return static_cast<Number>(loadAs<Value>(bytes)); });
}

bool store(Scalar scalar, Number value, char* bytes) {
    return withScalar(scalar, [=]<typename Value>(Value) { return storeAs<Value>(value, bytes); });
}

std::optional<Number> parseNumber(std::string_view text) {
    text = trimmed(text);
    constexpr std::string_view typographicMinus = "−";
    const std::size_t minus =
        text.starts_with(typographicMinus) ? typographicMinus.size() : text.starts_with('-');
    const std::optional<Number> magnitude = parseMagnitude(text.substr(minus + text.starts_with('+')));
    return magnitude && minus > 0 ? -*magnitude : magnitude;
}

void storeText(Scalar scalar, std::string_view text, char* bytes) {
    const std::optional<Number> number = parseNumber(text);
    if (!number)
        throw Error(fmt::format("{} is not a number", excerpt(text)));
    if (!store(scalar, *number, bytes))
        throw Error(
            fmt::format("{} is not a value that {} can hold", excerpt(text), ElementType{scalar}.name()));
}

std::string formatNumber(Scalar scalar, Number value) {
    if (scalar == Scalar::Double)
        return fmt::format("{}", static_cast<double>(value));
    if (scalar == Scalar::Half)
        return fmt::format("{:.5g}", static_cast<float>(value));
    // The fewest digits that tell a large float from its neighbours would spell another whole number.
    if (scalar == Scalar::Float && std::abs(value) >= 0x1p24 && std::abs(value) < 1e16)
        return fmt::format("{:.0f}", static_cast<float>(value));
    if (scalar == Scalar::Float)
        return fmt::format("{}", static_cast<float>(value));
    return value < 0 ? std::to_string(static_cast<std::int64_t>(value))
                     : std::to_string(static_cast<std::uint64_t>(value));
}

} // namespace clscope::data
