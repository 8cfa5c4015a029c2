#pragma once

#include <cstdint>
#include <string_view>

namespace clscope::debug {

/// How a replay's output compares with the recorded one. Of several, the greatest counts.
enum class Verdict : std::uint8_t {
    Identical,
    Unknown,
    Rounded, ///< Only floating values differ, and by no more than `roundingTolerance`.
    Differs
};

/// Relative to the greatest magnitude among a field's recorded values.
inline constexpr double roundingTolerance = 1e-5;

constexpr std::string_view nameOf(Verdict verdict) {
    return verdict == Verdict::Identical ? "identical" : verdict == Verdict::Unknown ? "unknown" : "differs";
}

} // namespace clscope::debug
