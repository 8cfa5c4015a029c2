#include "core/findings/kernel_faults.h"

namespace clscope::findings {
namespace {

std::string otherSideOf(const FaultView& view) {
    return view.fault.raceTraits & twin::WithCopy ? view.fault.other.function
                                                  : view.workItem(view.fault.otherItem);
}

void relateOtherSide(const FaultView& view, Finding& finding) {
    const model::KernelFault& fault = view.fault;
    finding.related.push_back({fmt::format("{} {} it here", otherSideOf(view), verbOf(fault.other)),
                               finding.call, view.siteOf(fault.other, fault.otherItem)});
}

std::string adviseOnRace(const model::KernelFault& fault) {
    using Kind = twin::Site::Kind;
    const char* fence =
        fault.object.space == twin::Space::Local ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE";
    if (fault.raceTraits & twin::WithCopy)
        return fmt::format(
            "The group may make the copy at any time from the barrier before it until wait_group_events. "
            "Put barrier({}) between earlier accesses and the copy, and wait for it before later ones.",
            fence);
    if (fault.raceTraits & twin::OutOfScope)
        return "An atomic is only atomic within its scope. Give both memory_scope_device.";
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
        "In {}, {} {} {} while {} {} it, {}.", actorOf(view.model, fault.command),
        fault.site.function.starts_with("async_") ? fault.site.function : view.workItem(fault.item),
        verbOf(fault.site), view.element(), otherSideOf(view), verbOf(fault.other),
        fault.raceTraits & twin::OutOfScope      ? "in another group, with an atomic whose scope is one group"
        : fault.raceTraits & twin::WithCopy      ? "with no barrier or wait between them"
        : fault.raceTraits & twin::AcrossGroups  ? "in another group"
        : fault.raceTraits & twin::AcrossBarrier ? "and the barrier between them has the wrong fence"
                                                 : "with no barrier between them");
    const std::optional<std::int64_t> idle = idleDimensionBeside(view.model, fault);
    finding.advice =
        idle
            ? fmt::format("The launch has a dimension {} that the kernel never asks about, so its work-items "
                          "repeat each other. Correct that first.",
                          *idle)
            : adviseOnRace(fault);
    relateOtherSide(view, finding);
}

void describeSameValue(const FaultView& view, Finding& finding) {
    const model::KernelFault& fault = view.fault;
    finding.message =
        fmt::format("In {}, {} and {} store the same value in {}.", actorOf(view.model, fault.command),
                    view.workItem(fault.item), view.workItem(fault.otherItem), view.element());
    finding.advice = "If each was meant to have an element of its own, the index is wrong. Otherwise this "
                     "does no harm while the values agree, and one work-item would be enough.";
    relateOtherSide(view, finding);
}

/// The specification does not promise that a local fence orders a group's global memory, but devices do it,
/// and libraries rely on that.
bool lacksOnlyGlobalFence(const model::KernelFault& fault) {
    return (fault.raceTraits & twin::AcrossBarrier) && fault.object.space == twin::Space::Global;
}

bool isInLockstep(const model::KernelFault& fault) {
    return (fault.raceTraits & (twin::InLockstepOf32 | twin::InLockstepOf64)) != 0;
}

void describeLockstep(const FaultView& view, Finding& finding) {
    const model::KernelFault& fault = view.fault;
    const bool needs64 =
        std::ranges::any_of(view.model.kernelFaults, [&view](const model::KernelFault& other) {
            return other.kind == twin::FaultKind::Race && (other.raceTraits & twin::InLockstepOf64) &&
                   view.model[view.model[other.command].launch].kernel == view.launch.kernel;
        });
    finding.message =
        fmt::format("{} relies on runs of {} work-items moving in lockstep: {} {} {} that {} {}, with only a "
                    "fence or volatile between them.",
                    view.kernel(), needs64 ? 64 : 32, view.workItem(fault.item), verbOf(fault.site),
                    view.element(), view.workItem(fault.otherItem), verbOf(fault.other));
    finding.advice =
        "OpenCL does not promise that, and CPUs and GPUs with narrower sub-groups compute other results. "
        "Use barrier or sub_group_barrier, or make sure that only devices which keep step run this kernel.";
    relateOtherSide(view, finding);
}

/// One barrier would end all the races between a reader and a writer of a group that follow the same barrier.
/// Other races are of one cause if they are of one kind on one object.
std::string causeOfRace(const model::KernelFault& fault) {
    const bool storesTwice = fault.site.kind != twin::Site::Kind::Read &&
                             fault.other.kind != twin::Site::Kind::Read &&
                             fault.site.line.number == fault.other.line.number;
    if (fault.stretch == 0 || storesTwice || (fault.raceTraits & twin::AcrossGroups))
        return fmt::format("{} {} {}", fault.object.name, storesTwice, fault.raceTraits & twin::AcrossGroups);
    return std::to_string(fault.stretch);
}

} // namespace

void findDataRaces(Inspection& inspection) {
    using enum twin::FaultKind;
    const auto report = [&](Severity severity, const FaultTest& matches, auto causeOf,
                            FaultWording describe) {
        reportCauses(inspection, Rule::DataRace, severity, matches, causeOf, describe);
    };
    report(
        Severity::Error,
        [](const auto& fault) {
            return fault.kind == Race && !lacksOnlyGlobalFence(fault) && !isInLockstep(fault);
        },
        causeOfRace, describeRace);
    report(
        Severity::Warning,
        [](const auto& fault) { return fault.kind == Race && lacksOnlyGlobalFence(fault); }, causeOfRace,
        describeRace);
    report(
        Severity::Warning, [](const auto& fault) { return fault.kind == Race && isInLockstep(fault); },
        +[](const model::KernelFault&) { return std::string("lockstep"); }, describeLockstep);
    report(
        Severity::Note,
        [&](const auto& fault) {
            return fault.kind == SameValue && !comesWith(inspection.model, fault, Race) &&
                   !idleDimensionBeside(inspection.model, fault);
        },
        causeOfRace, describeSameValue);
}

} // namespace clscope::findings
