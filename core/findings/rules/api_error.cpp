#include "core/findings/causes/diagnosis.h"
#include "core/findings/inspection.h"

namespace clscope::findings {
namespace {

void explain(Finding& finding, const std::string& failure, std::optional<Cause> cause, Function function,
             int code) {
    if (!cause) {
        finding.message = fmt::format("{}; possible causes: {}.", failure, possibleCauses(function, code));
        finding.advice =
            "The recorded arguments show none of these for certain. Compare them with the call's "
            "arguments, which the Calls view and `clscope export` list.";
        return;
    }
    finding.message = fmt::format("{}: {}.", failure, cause->text);
    finding.advice = std::move(cause->advice);
    finding.related = std::move(cause->related);
}

void markAsProbe(Finding& finding) {
    finding.isProbe = true;
    finding.advice =
        "Programs ask this to learn what is available. Nothing is wrong if this one handles the answer.";
}

void reportCall(Inspection& inspection, CallId id) {
    const Model& model = inspection.model;
    const model::Call& call = model[id];
    const bool probe = inspection.probes.includes(id);
    Finding* finding =
        inspection.claim(Rule::ApiError, probe ? Severity::Note : Severity::Error, id, call.status);
    if (!finding)
        return;
    const std::string failure =
        fmt::format("{} {}", call.signature().name,
                    call.failed() ? "failed with " + api::errorName(call.status) : "returned NULL");
    explain(*finding, failure, diagnose(model, id), call.function, call.status);
    if (probe)
        markAsProbe(*finding);
    finding->detail = driverMessagesFrom(model, id, id);
}

void reportCommand(Inspection& inspection, CommandId id) {
    const Model& model = inspection.model;
    const model::Command& command = model[id];
    const bool probe = inspection.probes.includes(id);
    Finding* finding = inspection.claim(Rule::ApiError, probe ? Severity::Note : Severity::Error,
                                        command.call, command.status);
    if (!finding)
        return;
    // Drivers give -1 for any failure, which has nothing to do with the error of that number.
    const std::string failure =
        fmt::format("{} was enqueued, and then ended with {}", capitalized(actorOf(model, id)),
                    command.status == -1 ? "the error status -1" : api::errorName(command.status));
    explain(*finding, failure, cancellationBefore(model, command.call), model[command.call].function,
            command.status);
    if (probe)
        markAsProbe(*finding);
}

/// clSVMAlloc has no error code.
void reportFailedAllocations(Inspection& inspection) {
    const Model& model = inspection.model;
    if (!inspection.made(Function::clSVMAlloc))
        return;
    for (const CallId id : model.calls.ids())
        if (model[id].function == Function::clSVMAlloc && model[id].returned && !inspection.claimed(id) &&
            model::Arguments(model, id).result() == 0)
            reportCall(inspection, id);
}

} // namespace

void findApiErrors(Inspection& inspection) {
    for (const CallId id : inspection.model.failedCalls)
        if (!inspection.claimed(id))
            reportCall(inspection, id);
    for (const CommandId id : inspection.model.failedCommands)
        if (!inspection.claimed(inspection.model[id].call))
            reportCommand(inspection, id);
    reportFailedAllocations(inspection);
}

} // namespace clscope::findings
