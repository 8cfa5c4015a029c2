#pragma once

#include "core/twin/summary.h"

#include <span>
#include <vector>

namespace clscope::judges {

/// The groups of a launch that need a log, by their summaries.
struct Choice {
    std::vector<std::uint32_t> groups;
    std::uint32_t mostSteps = 0;
    bool standsForAll = false; ///< The other groups have no fault that these lack.
};

/// Chooses at most as many as fit in a log of so many events, but at least one and its partner.
Choice chooseGroups(std::span<const twin::GroupSummary> summaries, std::uint64_t groupItems,
                    std::uint64_t events);

} // namespace clscope::judges
