#pragma once

#include "core/twin/counters.h"
#include "core/twin/profile.h"

#include <span>

/// What the notes of sampled warps tell about accesses and branches.
namespace clscope::twin {

/// The notes of one warp: a row for each slot.
using WarpNotes = std::span<const std::array<Counters::Note, warpItems>>;

/// What is summed over the warps for one probe.
struct Sampled {
    /// The work-items that took one way, and those that had to wait while they did.
    struct Arm {
        double taking = 0;
        double waiting = 0;
    };

    AccessPattern pattern; ///< Only its sums, stride and item. The item serves a branch too.
    std::vector<Arm> arms;
    std::uint64_t worst = 0; ///< The cost of the request that `pattern.item` is from.
};

/// Adds one warp to `sums`, which has an entry for each probe.
void addWarp(const Counters& counters, WarpNotes notes, std::vector<Sampled>& sums);

} // namespace clscope::twin
