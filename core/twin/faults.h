#pragma once

#include "core/twin/launch.h"
#include "core/twin/sites.h"

namespace clscope::twin {

/// Sessions store these.
enum RaceTrait : std::uint8_t {
    AcrossGroups = 1,
    AcrossBarrier = 2, ///< Which lacks the fence for this memory.
    /// Both lie in one run of so many work-items, and a fence or `volatile` keeps their order there.
    InLockstepOf32 = 4,
    InLockstepOf64 = 8,
    OutOfScope = 16, ///< Both are atomic, but one only within its group.
    WithCopy = 32,   ///< The other side is an asynchronous copy of the same group.
};

/// In the place of those, for a fault about a dimension: the code gives a reason to think that it is meant.
inline constexpr std::uint8_t dimensionMayBeMeant = 1;

/// A call of a helper function.
struct Caller {
    std::string function;
    Line line;

    auto fields() { return std::tie(function, line); }
};

/// What one launch did wrong at one place, as the first work-item to do it saw it.
struct Fault {
    FaultKind kind{};
    Site site;
    Site other;    ///< The other side of a race, or the condition of a divergent barrier.
    Object object; ///< With its size at this launch.
    int argument = -1;
    /// Work-items are counted from 0 through the whole launch, dimension 0 fastest.
    std::uint64_t item = 0;
    std::uint64_t otherItem = 0;
    /// The offset in bytes, or the operand that was out of range, or the dimension. For Underaligned it is
    /// the alignment that the argument is sure to have.
    std::int64_t value = 0;
    std::uint64_t furthest =
        0; ///< The greatest such value of any work-item. For Overflow, the right operand.
    std::uint8_t raceTraits = 0;
    std::array<std::int64_t, 3> pixel{};
    std::vector<Caller> callers; ///< That led to `site`, the innermost first.
    std::vector<Caller> otherCallers;
    /// Equal for the races of a kernel that follow the same barrier. Zero if that is not known.
    std::uint64_t stretch = 0;
};

} // namespace clscope::twin
