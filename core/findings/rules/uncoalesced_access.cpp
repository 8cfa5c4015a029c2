#include "core/findings/profiled.h"

namespace clscope::findings {
namespace {

std::string adviseOnCoalescing(const twin::AccessPattern& pattern) {
    constexpr std::int64_t largestStruct = 64;
    const std::string reason =
        "A GPU fetches 32-byte sectors for 32 work-items at a time, and a CPU whole cache lines. ";
    if (pattern.stride == 0)
        return reason + "Order the data or the work so that neighbours use neighbouring elements, or keep "
                        "what is used often in local memory.";
    if (std::abs(pattern.stride) <= largestStruct)
        return reason + "Give each member of a struct an array of its own. If a work-item walks a run of "
                        "elements, let it step by the global size instead.";
    return reason + "Let get_global_id(0) walk along a row, not down a column. Where one side of a copy has "
                    "to go down columns, pass it through a tile in local memory.";
}

} // namespace

void findUncoalescedAccesses(Inspection& inspection) {
    noteWastefulAccesses(inspection, Rule::UncoalescedAccess, query::Waste::Kind::Uncoalesced,
                         adviseOnCoalescing);
}

} // namespace clscope::findings
