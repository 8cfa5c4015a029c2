#pragma once

#include "core/api/kernel_types.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace clscope::data {

using api::bytesOf;
using api::ElementType;
using api::isFloating;
using api::Scalar;
using api::scalarCount;

/// Reads "float", "uchar4" or "unsigned int", in any letter case.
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
