#pragma once

#include "core/twin/launch.h"

#include <optional>

namespace clscope::twin {

struct LaunchShape {
    std::uint64_t items = 0;      ///< With the last groups counted as full.
    std::uint64_t groupItems = 0; ///< The most that a group can have.
    /// The events of the busiest work-item, as far as the code or earlier launches tell.
    std::optional<std::uint64_t> steps;
    std::uint64_t earlierLaunches = 0;
};

/// A log for every step of every work-item, if that has at most so many events.
std::optional<Setup> planWholeLog(const LaunchShape& shape, std::uint64_t events);

/// A log of about so many events, for the first steps of some or all groups.
Setup planSampledLog(const LaunchShape& shape, std::uint64_t events);

} // namespace clscope::twin
