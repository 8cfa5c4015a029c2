#include "core/instrument/constants.h"
#include "core/instrument/embedded.h"
#include "core/instrument/pass.h"
#include "core/twin/summary.h"

namespace clscope::instrument {
namespace {

class SummaryPass : public Pass {
public:
    explicit SummaryPass(Draft& shared) : Pass(shared) {
        if (std::ranges::any_of(draft.survey.nodes, [](const Stmt* node) {
                return builtinOf(node) == Builtin::Copy || builtinOf(node) == Builtin::ImageWrite;
            }))
            throw Unsupported("what its copies and image writes reach has no owners");
    }

    Support support() override {
        using twin::GroupSummary;
        return {.constants = define({{"SUMMARY_WORDS", sizeof(GroupSummary) / 4},
                                     {"HASH_WORD", offsetof(GroupSummary, hashLow) / 4},
                                     {"STEPS_WORD", offsetof(GroupSummary, steps) / 4},
                                     {"PARTNER_WORD", offsetof(GroupSummary, partner) / 4}}),
                .fields = "ulong hash; uint step; uint partner; ",
                .functions = clscope_pass_summary,
                .atEnd = "_cs_endSummary(_cs, _cs_logged); "};
    }
};

} // namespace

std::unique_ptr<Pass> summaryPass(Draft& draft) {
    return std::make_unique<SummaryPass>(draft);
}

} // namespace clscope::instrument
