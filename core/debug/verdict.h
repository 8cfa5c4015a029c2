#pragma once

#include <cstdint>
#include <string_view>

namespace clscope::debug {

/// How a replay's output compares with the recorded one. Of several, the greatest counts.
enum class Verdict : std::uint8_t { Identical, Unknown, Differs };

constexpr std::string_view nameOf(Verdict verdict) {
    return verdict == Verdict::Identical ? "identical" : verdict == Verdict::Differs ? "differs" : "unknown";
}

} // namespace clscope::debug
