#include "core/findings/kernel_faults.h"

namespace clscope::findings {
namespace {

void describeDivergence(const FaultView& view, Finding& finding) {
    const model::KernelFault& fault = view.fault;
    finding.message =
        fmt::format("In {}, only some of a group reach {}: {} and {} part ways at line {}.",
                    actorOf(view.model, fault.command),
                    fault.site.function.ends_with("barrier") ? "a barrier" : fault.site.function,
                    view.workItem(fault.otherItem), view.workItem(fault.item), fault.other.line.number);
    finding.advice =
        "Every work-item of a group must reach it, the same number of times, or the kernel may hang or "
        "compute nonsense. Keep it outside the condition, and put only the work under the condition: "
        "no early return or break before it.";
    finding.related.push_back({"the condition", finding.call, view.siteOf(fault.other, fault.item)});
}

} // namespace

void findDivergentBarriers(Inspection& inspection) {
    reportFaults(
        inspection, Rule::DivergentBarrier, Severity::Error,
        [](const auto& fault) { return fault.kind == twin::FaultKind::Divergence; }, describeDivergence);
}

} // namespace clscope::findings
