#pragma once

#include "core/twin/launch.h"
#include "core/twin/twin.h"

namespace clscope::twin {

struct LaunchShape {
    std::uint64_t items = 0;
    std::uint64_t groupItems = 0;     ///< Zero when the driver chooses.
    std::uint64_t contendedBytes = 0; ///< Of the global memory that it may write.
    std::uint64_t localBytes = 0;     ///< Of its local arguments.
    std::uint64_t earlierLaunches = 0;
};

/// How much of one launch is inspected, and the memory that this takes.
struct Plan {
    Sample sample;
    bool everyGroup = false;
    std::uint64_t clearedBytes = sizeof(Report);
    std::uint64_t stateBytes = sizeof(Report);
};

/// The state takes at most about `room` bytes.
Plan planLaunch(const Twin& twin, const LaunchShape& shape, Groups groups, std::uint64_t room);

} // namespace clscope::twin
