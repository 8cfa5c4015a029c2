#pragma once

#include "core/debug/moves.h"

#include <optional>

namespace clscope::debug {

struct Spot {
    Position position;
    std::optional<std::size_t> record;
};

/// The moment that a finding is about. That is the work-item's first access at the line that lies out of
/// bounds or at that offset, or else its first value there that is not finite, or else its first step there.
Spot spotOfFault(Replay& replay, const Triple& item, const twin::Line& line,
                 std::optional<std::int64_t> offset);

} // namespace clscope::debug
