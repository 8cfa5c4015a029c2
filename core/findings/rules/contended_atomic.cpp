#include "core/findings/profiled.h"

namespace clscope::findings {

void findContendedAtomics(Inspection& inspection) {
    noteWastefulAccesses(inspection, Rule::ContendedAtomic, query::Waste::Kind::ContendedAtomic,
                         [](const twin::AccessPattern&) {
                             return std::string("Add up within the group first, in local memory or with a "
                                                "reduction, and let one work-item of each "
                                                "group make the global atomic. A loop of atomic_cmpxchg "
                                                "gains the most, since all but one of its tries fail.");
                         });
}

} // namespace clscope::findings
