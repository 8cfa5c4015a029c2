#include "core/findings/profiled.h"

namespace clscope::findings {

void findDivergentBranches(Inspection& inspection) {
    for (const query::KernelProfile& profile : profilesThatMatter(inspection.model)) {
        for (const query::Waste& waste : query::wastesOf(profile.countsIn(inspection.model))) {
            if (!waste.branch)
                continue;
            const twin::DivergentBranch& branch = *waste.branch;
            const std::string mistake =
                fmt::format("has a {} which on a GPU leaves work-items waiting",
                            branch.isLoop ? "loop that neighbouring work-items leave at different times,"
                                          : "branch that neighbouring work-items take different ways,");
            Finding* finding = addProfileNote(inspection, Rule::DivergentBranch, profile, branch.line,
                                              branch.item, mistake, waste.gain);
            if (finding)
                finding->advice =
                    std::string("A GPU runs 32 neighbouring work-items in step, ") +
                    (branch.isLoop
                         ? "until the last of them is done. Put work of similar length side by side, or "
                           "share a long loop among several work-items."
                         : "through every way that one of them takes. Give those that go the same way "
                           "neighbouring ids, as `id < count` does and `id % 2 == 0` does not.");
        }
    }
}

} // namespace clscope::findings
