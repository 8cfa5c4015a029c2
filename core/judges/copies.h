#pragma once

#include "core/judges/fault_list.h"
#include "core/judges/group.h"

namespace clscope::judges {

/// One side of an asynchronous copy that a group has made.
struct CopySide {
    Step first;
    std::uint64_t count = 0;
    std::uint64_t bytes = 0; ///< Of an element,
    std::uint64_t step = 0;  ///< and from one to the next.
    bool writes = false;
    std::size_t begun = 0;              ///< The meeting that it is,
    std::optional<std::size_t> awaited; ///< and the one that waits for it.
};

/// Both sides of each copy. They lie within their objects.
std::vector<CopySide> copiesOf(const Evidence& evidence, const Group& group);

/// Finds copies that are never awaited, and those that race within their group.
void judgeCopies(const Evidence& evidence, const Group& group, std::span<const CopySide> copies,
                 FaultList& faults);

} // namespace clscope::judges
