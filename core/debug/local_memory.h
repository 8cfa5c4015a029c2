#pragma once

#include "core/debug/moves.h"
#include "core/debug/stores.h"
#include "core/debug/values.h"

#include <string>
#include <vector>

namespace clscope::debug {

/// An array or a variable in local memory, as one work-item can count on it to be.
struct LocalObject {
    std::uint32_t object = 0;
    std::string name;
    Layout layout;
    std::string bytes;
    std::string isSet; ///< As valueOf() takes it.
};

/// After a step: what the group stored before the last barrier, and the work-item itself since. Throws Error
/// if the group stores too often for that to be known.
std::vector<LocalObject> localMemoryAt(Replay& replay, const Position& position);

/// Who stored one of its bytes last.
Writer writerAt(Replay& replay, const Position& position, std::uint32_t object, Bytes bytes);

} // namespace clscope::debug
