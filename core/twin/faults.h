#pragma once

#include "core/twin/launch.h"
#include "core/twin/twin.h"

#include <span>

namespace clscope::twin {

/// What one launch did wrong at one site, as the first work-item to do it saw it.
struct Fault {
    FaultKind kind{};
    Site site;
    Site other;    ///< The other side of a race, or the condition of a divergent barrier.
    Object object; ///< With its size at this launch.
    int argument = -1;
    /// Work-items are counted from 0 through the whole launch, dimension 0 fastest.
    std::uint64_t item = 0;
    std::uint64_t otherItem = 0;
    std::int64_t value = 0;     ///< The offset in bytes, or the operand that was out of range.
    std::uint64_t furthest = 0; ///< The greatest such value of any work-item.
    std::uint8_t raceTraits = 0;
    std::array<std::int64_t, 3> pixel{};
};

/// `sizes` has the bytes behind each of the kernel's parameters. Faults come in the order of the source.
std::vector<Fault> faultsIn(const Report& report, const Twin& twin, std::span<const std::uint64_t> sizes);

} // namespace clscope::twin
