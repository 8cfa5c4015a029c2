#include "core/findings/kernel_faults.h"

namespace clscope::findings {
namespace {

std::string nameOfMeeting(const model::KernelFault& fault) {
    return fault.site.function.ends_with("barrier") ? "a barrier" : fault.site.function;
}

void describeUnequalArguments(const FaultView& view, Finding& finding) {
    const model::KernelFault& fault = view.fault;
    finding.message =
        fmt::format("In {}, {} and {} give {} different arguments.", actorOf(view.model, fault.command),
                    view.workItem(fault.otherItem), view.workItem(fault.item), nameOfMeeting(fault));
    finding.advice =
        fault.site.function.ends_with("barrier")
            ? "Every work-item of a group must give it the same flags."
            : "The group makes one copy together, so every work-item must give the same arguments: the start "
              "and the length of the whole group's part. A work-item copies its own element with an "
              "assignment.";
}

void describeUnawaited(const FaultView& view, Finding& finding) {
    finding.message =
        fmt::format("{} ends without waiting for its {}.", view.kernel(), view.fault.site.function);
    finding.advice = "Until then the copy may not have been made. Keep the event that it gives, and have "
                     "every work-item call "
                     "wait_group_events with it before the memory is used.";
}

void describeDivergence(const FaultView& view, Finding& finding) {
    const model::KernelFault& fault = view.fault;
    finding.message =
        fmt::format("In {}, only some of a {} reach {}: {} and {} part ways at line {}.",
                    actorOf(view.model, fault.command),
                    fault.site.function.find("sub_group") == std::string::npos ? "group" : "sub-group",
                    nameOfMeeting(fault), view.workItem(fault.otherItem), view.workItem(fault.item),
                    fault.other.line.number);
    finding.advice =
        "Every work-item of a group must reach it, the same number of times, or the kernel may hang or "
        "compute nonsense. Keep it outside the condition, and put only the work under the condition: "
        "no early return or break before it.";
    finding.related.push_back({"the condition", finding.call, view.siteOf(fault.other, fault.item)});
}

} // namespace

void findDivergentBarriers(Inspection& inspection) {
    using enum twin::FaultKind;
    // What a condition decides is one mistake, however many barriers that is.
    const auto causeOf = [](const model::KernelFault& fault) {
        return fault.kind == Divergence ? fmt::format("{}:{}", fault.other.line.file, fault.other.line.number)
                                        : "";
    };
    for (const auto& [kind, describe] : {std::pair{Divergence, &describeDivergence},
                                         {UnequalArguments, &describeUnequalArguments},
                                         {NeverAwaited, &describeUnawaited}})
        reportCauses(
            inspection, Rule::DivergentBarrier, Severity::Error,
            [wanted = kind](const auto& fault) { return fault.kind == wanted; }, causeOf, describe);
}

} // namespace clscope::findings
