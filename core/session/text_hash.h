#pragma once

#include <cstdint>
#include <string_view>

namespace clscope::session {

/// What a session knows a source text by. Carriage returns do not count, since a checkout may add or drop
/// them.
std::uint64_t hashOfText(std::string_view text);

} // namespace clscope::session
