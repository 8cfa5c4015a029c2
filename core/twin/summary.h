#pragma once

#include <cstdint>

/// How a launch that is too large for a log is inspected all the same.
///
/// Groups whose work-items make the same accesses to local and private memory, and meet the same barriers,
/// have the same faults. So a summarizing twin adds those events up into a hash for each group, and only one
/// group of each hash needs a log. For global memory it runs twice. The first run leaves each writer's number
/// in a map of *owners*, and in the second every access looks there for another work-item.
namespace clscope::twin {

/// A summarizing twin has these in place of a log, one for each group. They start as zeros.
struct GroupSummary {
    std::uint32_t hashLow;
    std::uint32_t hashHigh;
    std::uint32_t steps;   ///< Of its busiest work-item.
    std::uint32_t partner; ///< Another group that it shares global memory with, plus one.
};

} // namespace clscope::twin
