#pragma once

#include "core/judges/fault_list.h"
#include "core/twin/log.h"

namespace clscope::judges {

/// How far a log reached.
struct Reach {
    std::uint64_t items = 0;
    std::uint32_t mostSteps = 0;
    bool isCutOff = false; ///< Some steps of those work-items were not judged.
};

/// Gives an inspecting twin's log to every judge.
Reach inspect(const Evidence& evidence, const twin::Log& log, FaultList& faults);

} // namespace clscope::judges
