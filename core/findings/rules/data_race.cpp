#include "core/findings/kernel_faults.h"

namespace clscope::findings {
namespace {

void relateOtherSide(const FaultView& view, Finding& finding) {
    const model::KernelFault& fault = view.fault;
    finding.related.push_back(
        {fmt::format("{} {} it here", view.workItem(fault.otherItem), verbOf(fault.other)), finding.call,
         view.siteOf(fault.other, fault.otherItem)});
}

std::string adviseOnRace(const model::KernelFault& fault) {
    using Kind = twin::Site::Kind;
    const char* fence =
        fault.object.space == twin::Space::Local ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE";
    if (fault.raceTraits & twin::AcrossBarrier)
        return fmt::format("The barrier between them does not order this memory. Give it {}.", fence);
    if (fault.site.kind == Kind::Update && fault.other.kind == Kind::Update &&
        fault.site.line.number == fault.other.line.number)
        return fmt::format(
            "If both are to change the same element, use an atomic function such as atomic_add. If one "
            "needs the other's result, put barrier({}) between the steps: work-items do not move in "
            "lockstep.",
            fence);
    if (fault.site.kind == Kind::Write && fault.other.kind == Kind::Write)
        return "Which value stays is left to chance. Give each work-item elements of its own, or let only "
               "one write.";
    if (fault.raceTraits & twin::AcrossGroups)
        return "No barrier orders different groups. Write to a second buffer, split the kernel into two "
               "launches, or use atomic functions for both accesses.";
    return fmt::format(
        "Put barrier({}) between the two accesses. In a loop, one is also needed before the next round.{}",
        fence,
        fault.object.space == twin::Space::Local
            ? ""
            : " Work-items of different groups need a second buffer or launch.");
}

void describeRace(const FaultView& view, Finding& finding) {
    const model::KernelFault& fault = view.fault;
    finding.message = fmt::format(
        "In {}, {} {} {} while {} {} it, {}.", actorOf(view.model, fault.command), view.workItem(fault.item),
        verbOf(fault.site), view.element(), view.workItem(fault.otherItem), verbOf(fault.other),
        fault.raceTraits & twin::AcrossGroups    ? "in another group"
        : fault.raceTraits & twin::AcrossBarrier ? "and the barrier between them has the wrong fence"
                                                 : "with no barrier between them");
    finding.advice = adviseOnRace(fault);
    relateOtherSide(view, finding);
}

void describeSameValue(const FaultView& view, Finding& finding) {
    const model::KernelFault& fault = view.fault;
    finding.message =
        fmt::format("In {}, {} and {} store the same value in {}.", actorOf(view.model, fault.command),
                    view.workItem(fault.item), view.workItem(fault.otherItem), view.element());
    finding.advice = "This does no harm while the values agree. One work-item would be enough.";
    relateOtherSide(view, finding);
}

/// The specification does not promise that a local fence orders a group's global memory, but devices do it,
/// and libraries rely on that.
bool lacksOnlyGlobalFence(const model::KernelFault& fault) {
    return (fault.raceTraits & twin::AcrossBarrier) && fault.object.space == twin::Space::Global;
}

} // namespace

void findDataRaces(Inspection& inspection) {
    using enum twin::FaultKind;
    reportFaults(
        inspection, Rule::DataRace, Severity::Error,
        [](const auto& fault) { return fault.kind == Race && !lacksOnlyGlobalFence(fault); }, describeRace);
    reportFaults(
        inspection, Rule::DataRace, Severity::Warning,
        [](const auto& fault) { return fault.kind == Race && lacksOnlyGlobalFence(fault); }, describeRace);
    reportFaults(
        inspection, Rule::DataRace, Severity::Note,
        [&](const auto& fault) {
            return fault.kind == SameValue && !comesWith(inspection.model, fault, Race);
        },
        describeSameValue);
}

} // namespace clscope::findings
