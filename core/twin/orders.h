#pragma once

#include "core/twin/launch.h"

#include <array>
#include <cstdint>
#include <string_view>

/// What the debugger asks of a scouting or a tracing twin. It lies at the start of the twin's log, so a new
/// question needs no new build. Positions count words from there.
namespace clscope::twin {

using Triple = std::array<std::uint64_t, 3>;

/// A tracing twin may run one group or one work-item of a launch alone. It adds a *shift* to the answer of
/// each of these, so that the kernel sees the ids and sizes of the whole launch.
enum class Shift : std::uint8_t { GlobalId, GlobalSize, GlobalOffset, GroupId, Groups, LocalId, LocalSize };
inline constexpr std::array<std::string_view, 7> shiftedFunctions{
    "get_global_id",  "get_global_size", "get_global_offset", "get_group_id",
    "get_num_groups", "get_local_id",    "get_local_size"};

/// A work-item's clock. Steps count from 1.
struct Clock {
    static constexpr Bits steps{0, 32}, barriers{32, 32};
};

/// What a tracing twin leaves at the start of each column. The records follow it.
struct ColumnSummary {
    static constexpr std::uint64_t overflowed = ~std::uint32_t{0};

    std::uint64_t steps = 0;
    std::uint64_t end = 0;       ///< Of the records, or `overflowed`.
    std::uint64_t stuckSite = 0; ///< The loop that it gave up in, plus one,
    std::uint64_t stuckStep = 0; ///< and when.
};

struct Orders {
    static constexpr std::uint64_t never = ~std::uint64_t{0};
    static constexpr std::uint64_t allLocalObjects = never - 1;
    /// Work-items without a column share this many spare ones.
    static constexpr std::uint64_t spareColumns = 64;

    std::uint64_t zero = 0;       ///< That no compiler can know.
    std::uint64_t rounds = never; ///< After which a loop gives up.
    // The byte whose stores are sought. In an image the offset holds pixelBits.
    std::uint64_t object = never;
    std::uint64_t offset = 0;

    // For a scouting twin: arrays with an element for each work-item.
    std::uint64_t arrivals = 0; ///< How often it evaluated the expression,
    std::uint64_t firsts = 0;   ///< the first time that it was true,
    std::uint64_t values = 0;   ///< and its last value.
    std::uint64_t stuckSites = 0;

    /// For a tracing twin. Each work-item in the box gets a column, which takes the records of the steps
    /// from `from` on, the sought steps, and the sought stores that come before the clock `until`. Records
    /// begin before `room`, except that the last one goes to `last`.
    ///
    /// Any other record goes to its point's slot in the *past*, which so holds the latest value of each
    /// variable. That is how a window of steps can begin anywhere in a long life.
    Triple boxFirst{};
    Triple boxSize{};
    std::uint64_t from = 0;
    std::uint64_t until = 0;
    std::uint64_t seekFrom = 0;
    std::uint64_t seekFirstPoint = 0;
    std::uint64_t seekPoints = 0;
    std::uint64_t past = 0;
    std::uint64_t spare = 0;
    std::uint64_t spareWords = 0;
    std::uint64_t columns = 0;
    std::uint64_t columnWords = 0;
    std::uint64_t room = 0;
    std::uint64_t last = 0;
    /// By Shift and dimension. The fourth dimension stands for all that a launch can't have.
    std::array<std::array<std::uint64_t, 4>, shiftedFunctions.size()> shifts{};

    // A scouting twin's answers.
    Triple localSize{};
    std::uint64_t writerCount = 0;
    static constexpr Bits writer{0, 32}, writerBarriers{32, 32};
    std::array<std::uint64_t, 1024> writers{};
};

} // namespace clscope::twin
