#include "core/findings/causes/diagnosis.h"
#include "core/findings/inspection.h"

namespace clscope::findings {
namespace {

/// A call that failed, or the enqueue of a command that did.
struct Symptom {
    CallId call;
    int code = 0;
    bool ofCommand = false;
};

/// What drivers answer once a kernel has faulted or a watchdog has reset the device. Vendors add codes of
/// their own, such as NVIDIA's -9999.
bool signalsLoss(int code) {
    return code == CL_OUT_OF_RESOURCES || code == CL_INVALID_COMMAND_QUEUE || code == CL_INVALID_CONTEXT ||
           code == CL_DEVICE_NOT_AVAILABLE || code == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST ||
           code == CL_CONTEXT_TERMINATED_KHR || code <= -9000;
}

ObjectId contextOfCall(const Model& model, CallId call) {
    ObjectId object = model[call].subject;
    if (const CommandId command = model.commandOf(call))
        object = model[command].queue;
    else if (!object)
        object = model::Arguments(model, call).object(Meaning::Context);
    return !object || model[object].kind == ObjectKind::Context ? object : model[object].context;
}

/// The failures that the program's own arguments do not account for, by context and in order.
std::map<ObjectId, std::vector<Symptom>> symptomsByContext(Inspection& inspection) {
    const Model& model = inspection.model;
    std::map<ObjectId, std::vector<Symptom>> symptoms;
    std::map<std::pair<Site, int>, bool> explained;
    const auto consider = [&](Symptom symptom) {
        const ObjectId context = contextOfCall(model, symptom.call);
        if (!context || inspection.claimed(symptom.call))
            return;
        const auto [known, isNew] = explained.try_emplace({inspection.siteOf(symptom.call), symptom.code});
        if (isNew)
            known->second = symptom.ofCommand ? cancellationBefore(model, symptom.call).has_value()
                                              : diagnose(model, symptom.call).has_value();
        if (!known->second)
            symptoms[context].push_back(symptom);
    };
    for (const CommandId id : model.failedCommands)
        if (model[id].launch || signalsLoss(model[id].status))
            consider({model[id].call, model[id].status, true});
    for (const CallId id : model.failedCalls)
        if (signalsLoss(model[id].status))
            consider({id, model[id].status});
    for (auto& [context, ofContext] : symptoms)
        std::ranges::sort(ofContext, {}, &Symptom::call);
    return symptoms;
}

/// The context's commands around the first symptom.
struct Surroundings {
    CommandId lastLaunch;
    std::uint64_t unconfirmedLaunches = 0; ///< Since the last blocking command that worked.
    bool recovered = false;                ///< A blocking command worked after the last symptom.
};

Surroundings surroundingsOf(const Model& model, ObjectId context, const std::vector<Symptom>& symptoms) {
    Surroundings found;
    for (const CommandId id : model.commands.ids()) {
        const model::Command& command = model[id];
        if (!command.accepted || !command.queue || model[command.queue].context != context)
            continue;
        const bool worked = command.status == 0 && (command.hasTimes() || model[command.call].blocking);
        if (command.call > symptoms.back().call)
            found.recovered |= worked;
        else if (command.call <= symptoms.front().call && command.launch)
            found = {id, worked ? 0 : found.unconfirmedLaunches + 1};
        else if (command.call < symptoms.front().call && worked)
            found.unconfirmedLaunches = 0;
    }
    return found;
}

void reportLoss(Inspection& inspection, ObjectId context, const std::vector<Symptom>& symptoms) {
    const Model& model = inspection.model;
    const Symptom& first = symptoms.front();
    const Surroundings around = surroundingsOf(model, context, symptoms);
    // An enqueue that is refused once, after all earlier work went well, is an ordinary failure.
    const bool spreads = first.ofCommand || symptoms.size() > 1 ||
                         (model[first.call].blocking && around.unconfirmedLaunches > 0) ||
                         model[first.call].role() == api::Role::Wait;
    if (!around.lastLaunch || around.recovered || !spreads)
        return;
    for (const Symptom& symptom : symptoms)
        inspection.claim(symptom.call);
    const CallId launch = model[around.lastLaunch].call;
    Finding* finding = inspection.claim(Rule::DeviceLost, Severity::Error, launch);
    if (!finding)
        return;
    const std::string start =
        first.call == launch ? fmt::format("{} ended with", capitalized(actorOf(model, around.lastLaunch)))
                             : fmt::format("After {} ran, {} failed with", actorOf(model, around.lastLaunch),
                                           functionOf(model, first.call));
    finding->message = fmt::format(
        "{} {}{}: {} and its queues, programs and memory objects are now unusable.", start,
        api::errorName(first.code),
        symptoms.size() > 1 ? fmt::format(", and {} followed", counted(symptoms.size() - 1, "more failure"))
                            : "",
        nameOf(model, context));
    finding->advice =
        "A kernel most likely went out of bounds, or ran into the display driver's time limit. Run "
        "with --sanitize to catch overruns. Only a new context brings the device back.";
    if (first.call != launch && around.unconfirmedLaunches > 1)
        finding->advice +=
            fmt::format(" Any of the last {} may be at fault: a clFinish after each tells which.",
                        counted(around.unconfirmedLaunches, "launch"));
    finding->detail = driverMessagesFrom(model, launch, symptoms.back().call);
    if (const auto other = std::ranges::find_if(symptoms, [&](const Symptom& s) { return s.call != launch; });
        other != symptoms.end())
        finding->related.push_back({"first failure after it", other->call});
}

} // namespace

void findLostDevices(Inspection& inspection) {
    for (const auto& [context, symptoms] : symptomsByContext(inspection))
        reportLoss(inspection, context, symptoms);
}

} // namespace clscope::findings
