#include "core/findings/causes/diagnosis.h"
#include "core/findings/inspection.h"

namespace clscope::findings {
namespace {

std::string otherDeviceOf(const Model& model) {
    return fmt::format("On device '{}'", model.recording.otherDevice.name);
}

void adopt(Finding& finding, Cause cause) {
    finding.advice = std::move(cause.advice);
    std::ranges::move(cause.related, std::back_inserter(finding.related));
}

/// Whether its thread goes on with the same call from the same place, until that is let through.
bool triesAgainWithLess(const Model& model, CallId refused) {
    constexpr std::size_t reach = 1000;
    const model::Call& call = model[refused];
    for (const CallId id :
         model.calls.ids() | std::views::drop(refused.index() + 1) | std::views::take(reach)) {
        if (model[id].thread != call.thread || model[id].function != call.function)
            continue;
        if (model[id].stack != call.stack || (launchOf(model, id) && model[id].subject != call.subject))
            return false;
        if (!model[id].failed())
            return true;
    }
    return false;
}

void reportRefusals(Inspection& inspection) {
    const Model& model = inspection.model;
    const api::OtherDevice& device = model.recording.otherDevice;
    for (const CallId id : model.failedCalls) {
        const std::optional<api::Demand> demand = device.firstRefused(demandsOf(model, id));
        if (!demand || demand->code != model[id].status || inspection.claimed(id) ||
            inspection.probes.includes(id))
            continue;
        const bool adapts = triesAgainWithLess(model, id);
        Finding* finding = inspection.claim(Rule::Unportable, adapts ? Severity::Note : Severity::Error, id,
                                            static_cast<int>(demand->query));
        if (!finding)
            continue;
        Cause cause = describeExcess(model, id, *demand, *device.limit(demand->query, demand->dimension),
                                     "that device's");
        const std::string outcome = model[id].function == Function::clSVMAlloc
                                        ? "returns NULL"
                                        : "fails with " + api::errorName(model[id].status);
        finding->message =
            fmt::format("{}, {} {}: {}.", otherDeviceOf(model), functionOf(model, id), outcome, cause.text);
        adopt(*finding, std::move(cause));
        if (adapts)
            finding->advice =
                "The same call then succeeded. Nothing is wrong if the program finds its limits by trying.";
    }
}

void reportLackingExtensions(Inspection& inspection) {
    const Model& model = inspection.model;
    for (const model::LackingExtension& lack : model.lackingExtensions) {
        Finding* finding = inspection.claim(Rule::Unportable, Severity::Error, lack.build,
                                            static_cast<int>(std::hash<std::string>()(lack.error.line.text)));
        if (!finding)
            continue;
        finding->message = fmt::format("{}, {} fails: the source needs {}, which that device lacks.",
                                       otherDeviceOf(model), functionOf(model, lack.build), lack.extension);
        finding->advice = fmt::format("Look for it in CL_DEVICE_EXTENSIONS, or test `#ifdef {}` in the "
                                      "source, and do without it there.",
                                      lack.extension);
        finding->detail = fmt::format("Without it, the compiler says: {}\n", lack.error.message);
        finding->kernelSite = KernelSite{.program = model[lack.build].subject, .line = lack.error.line};
    }
}

/// False if the call keeps to its device's limits.
bool reportAccepted(Inspection& inspection, CallId id) {
    const Model& model = inspection.model;
    const Diagnosis call(model, id);
    for (const api::Demand& demand : demandsOf(model, id)) {
        const std::optional<std::uint64_t> limit = call.limit(demand.query, demand.dimension);
        if (!limit || !demand.isBeyond(*limit))
            continue;
        if (Finding* finding =
                inspection.add(Rule::Unportable, Severity::Warning, id, static_cast<int>(demand.query))) {
            Cause cause = describeExcess(model, id, demand, *limit, "the device's");
            finding->message =
                fmt::format("This driver lets {} pass, though {}.", functionOf(model, id), cause.text);
            cause.advice = "It may compute wrong results, and other drivers refuse the call. " + cause.advice;
            adopt(*finding, std::move(cause));
        }
        return true;
    }
    return false;
}

void reportAcceptedLaunches(Inspection& inspection) {
    const Model& model = inspection.model;
    /// What a kernel's last launch within the limits asked for. Most ask for the same again.
    struct Fine {
        model::LaunchId launch;
        ObjectId queue;
        std::uint64_t groupItems = 0;
        api::KernelNeeds needs;
    };
    std::vector<Fine> fine(model.kernels.size());
    for (const CommandId id : model.commands.ids()) {
        const model::Command& command = model[id];
        if (!command.launch || command.recorded)
            continue;
        const model::Launch& launch = model[command.launch];
        Fine& last = fine[launch.kernel.index()];
        if ((last.launch == command.launch && last.queue == command.queue) || model[command.call].failed() ||
            !model[command.call].returned)
            continue;
        Fine next{command.launch, command.queue, launch.groupItems, needsOf(model, command.launch)};
        if (std::tie(last.queue, last.groupItems, last.needs) ==
                std::tie(next.queue, next.groupItems, next.needs) ||
            !reportAccepted(inspection, command.call))
            last = std::move(next);
    }
}

void reportAcceptedMemory(Inspection& inspection) {
    const Model& model = inspection.model;
    std::uint64_t smallestLimit = ~std::uint64_t{0};
    for (std::size_t i = 0; i < model.devices.size(); ++i)
        smallestLimit = std::min(smallestLimit, model.devices[i].number(CL_DEVICE_MAX_MEM_ALLOC_SIZE));
    for (const ObjectId id : model.objects.ids())
        if (const model::Object& object = model[id];
            api::isMemory(object.kind) && object.origin == model::Origin::Created &&
            (object.size > smallestLimit || object.kind == ObjectKind::Image || object.parent))
            reportAccepted(inspection, object.createdBy);
}

} // namespace

void findUnportableCalls(Inspection& inspection) {
    if (!inspection.model.recording.otherDevice.name.empty()) {
        reportRefusals(inspection);

        reportLackingExtensions(inspection);
    }
    reportAcceptedLaunches(inspection);
    reportAcceptedMemory(inspection);
}

} // namespace clscope::findings
