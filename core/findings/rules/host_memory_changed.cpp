#include "core/findings/inspection.h"
#include "core/findings/launch_facts.h"

#include <utility>

namespace clscope::findings {

namespace {

void reportChangeDuringLaunch(Inspection& inspection, LaunchFacts& facts, const model::Violation& violation) {
    const Model& model = inspection.model;
    if (violation.kind == model::Violation::Kind::ChangedIfNotByLaunch) {
        const twin::KernelFacts* kernel = facts.of(violation.command);
        if (!kernel || !std::cmp_less(violation.kernelArgument, kernel->parameters.size()) ||
            kernel->parameters[violation.kernelArgument].mayWrite)
            return;
    }
    Finding* finding = inspection.claim(Rule::HostMemoryChanged, Severity::Error, violation.command,
                                        violation.kernelArgument);
    if (!finding)
        return;
    finding->message =
        fmt::format("The host changed or freed the memory behind CL_MEM_USE_HOST_PTR while {} may still have "
                    "been reading {}.",
                    actorOf(model, violation.command),
                    reachedObject(model, violation.command, violation.object, violation.kernelArgument));
    finding->advice =
        "The device may use that memory until the launch is complete, even if the buffer is released. Wait "
        "for the launch first, or create the buffer with CL_MEM_COPY_HOST_PTR.";
    finding->object = violation.object;
    relateCreation(model, violation.object, finding->related);
    finding->related.push_back({"the change was made before this call", violation.noticedIn});
}

} // namespace

void findChangedHostMemory(Inspection& inspection) {
    using Kind = model::Violation::Kind;
    const Model& model = inspection.model;
    LaunchFacts facts(model);
    for (const model::Violation& violation : model.violations) {
        if (violation.kind == Kind::ChangedDuringLaunch || violation.kind == Kind::ChangedIfNotByLaunch)
            reportChangeDuringLaunch(inspection, facts, violation);
        if (violation.kind != Kind::HostMemoryChanged && violation.kind != Kind::HostMemoryUnmapped)
            continue;
        const CallId call = model[violation.command].call;
        Finding* finding = inspection.claim(Rule::HostMemoryChanged, Severity::Error, call);
        if (!finding)
            continue;
        finding->message = fmt::format(
            "The host memory of a non-blocking {}{} was {} before the program knew that the write had "
            "finished.",
            functionOf(model, call), violation.object ? " to " + nameOf(model, violation.object) : "",
            violation.kind == Kind::HostMemoryChanged ? "changed" : "freed or unmapped");
        finding->advice =
            "The driver may read the source at any time until the write is complete. Wait for its "
            "event before you reuse or free the memory, or make the write blocking.";
    }
}

} // namespace clscope::findings
