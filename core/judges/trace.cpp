#include "core/judges/trace.h"

namespace clscope::judges {

std::vector<Step> traceOf(const Evidence& evidence, const twin::Log& log, std::uint32_t item) {
    std::vector<Step> steps;
    forEachGroup(evidence, log, [&](const Group& group) {
        for (const WorkItem& each : group.items)
            if (each.column.item == item)
                steps = each.steps;
    });
    return steps;
}

} // namespace clscope::judges
