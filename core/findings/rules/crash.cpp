#include "core/api/queries.h"
#include "core/findings/causes/diagnosis.h"
#include "core/findings/endings.h"
#include "core/findings/inspection.h"
#include "core/model/versions.h"

namespace clscope::findings {
namespace {

/// The last launch of each of the last few kernels, the latest first.
std::vector<CommandId> lastLaunches(const Model& model, ProcessId process) {
    constexpr std::size_t wanted = 3, reach = 10'000;
    std::vector<CommandId> launches;
    for (const CommandId id : model.commands.ids() | std::views::reverse | std::views::take(reach)) {
        const model::Command& command = model[id];
        if (!command.launch || model[command.call].failed() || model.processOf(command.call) != process)
            continue;
        const auto sameKernel = [&](CommandId other) {
            return model[model[other].launch].kernel == model[command.launch].kernel;
        };
        if (launches.size() < wanted && std::ranges::none_of(launches, sameKernel))
            launches.push_back(id);
    }
    return launches;
}

CallId lastCallOf(const Model& model, ProcessId process) {
    for (const CallId id : model.calls.ids() | std::views::reverse)
        if (model.processOf(id) == process && model[id].role() != api::Role::Callback)
            return id;
    return {};
}

std::string describeKernels(const Model& model, const std::vector<CommandId>& launches) {
    std::vector<std::string> names;
    names.reserve(launches.size());
    for (const CommandId launch : launches)
        names.push_back(fmt::format("'{}'", nameOf(model, launch)));
    if (names.empty())
        return "no kernel had been launched";
    return fmt::format("the last {} {}", names.size() == 1 ? "kernel launched was" : "kernels launched were",
                       listed(names));
}

std::string_view adviceAfterCrash(const session::Recording& recording) {
    if (recording.checkKernels)
        return "Kernels' accesses were checked, apart from any gaps. Check the size of the host memory given "
               "to reads and writes. If it crashes only with --check-kernels, the driver fails on clscope's "
               "copy of a kernel.";
    return recording.sanitize
               ? "--sanitize was on, but it does not see a kernel's reads, or writes far out of bounds. "
                 "Run again with --check-kernels, and check the size of the host memory given to reads and "
                 "writes."
               : "The damage is often done earlier, by a kernel that writes out of bounds or by a "
                 "released handle. Run again with --sanitize to catch those where they happen.";
}

/// The value that a call of clSetKernelArg gave to a parameter which takes a cl_mem, if it is none.
std::optional<std::uint64_t> inventedArgumentIn(const Model& model, CallId call) {
    const model::Arguments arguments(model, call);
    const std::vector<model::KernelParameter>& parameters = kernelOf(model, model[call].subject).parameters;
    const std::uint64_t index = arguments.number(Meaning::ArgumentIndex);
    const auto value = api::valueIn<std::uint64_t>(arguments.bytes(Meaning::ArgumentValue));
    const ObjectId object = arguments.object(Meaning::ArgumentValue);
    const bool takesHandle = model[call].function == Function::clSetKernelArg && index < parameters.size() &&
                             parameters[index].takesMemory();
    return takesHandle && value != 0 && (!object || model[object].origin == model::Origin::Unknown)
               ? std::optional(value)
               : std::nullopt;
}

/// "it was given the handle 0x1234": one that turned up in this call for the first time, or that its kernel
/// was given. Empty if there is none.
std::string describeInventedHandle(const Model& model, CallId call) {
    for (const ObjectId object : model::Arguments(model, call).namedObjects())
        if (object && model[object].origin == model::Origin::Unknown && model[object].createdBy == call)
            return fmt::format("it was given the handle {:#x}", model[object].address);
    if (const auto value = inventedArgumentIn(model, call))
        return fmt::format("it was given the handle {:#x}", *value);
    const model::LaunchId launch = launchOf(model, call);
    const std::vector<model::Binding> bindings =
        launch ? bindingsOf(model, launch) : std::vector<model::Binding>();
    for (std::size_t i = 0; i < bindings.size(); ++i)
        if (const auto value =
                bindings[i].setBy ? inventedArgumentIn(model, bindings[i].setBy) : std::nullopt)
            return fmt::format("{} of kernel '{}' was set to the handle {:#x}",
                               argumentOf(model, model[launch].kernelObject, i),
                               model[model[launch].kernel].name, *value);
    return {};
}

/// False unless the process ended while the driver was building a kernel of clscope's.
bool reportOwnBuild(Inspection& inspection, ProcessId process, const std::vector<CallId>& unreturned) {
    const Model& model = inspection.model;
    const auto waiting = std::ranges::find_if(
        unreturned, [&](CallId call) { return !model[model[call].thread].ownBuild.empty(); });
    std::string kernel = waiting == unreturned.end() ? "" : model[model[*waiting].thread].ownBuild;
    for (const model::ThreadId thread : model.threads.ids())
        if (kernel.empty() && model[thread].process == process)
            kernel = model[thread].ownBuild;
    const CallId call = waiting != unreturned.end() ? *waiting
                        : unreturned.empty()        ? CallId()
                                                    : unreturned.front();
    if (Finding* finding = kernel.empty() ? nullptr : inspection.add(Rule::Crash, Severity::Error, call)) {
        finding->message = fmt::format(
            "The program ended while the driver's compiler was building clscope's own kernel '{}'.", kernel);
        finding->advice = fmt::format(
            "{} Run it with --sanitize in place of the options that look inside kernels and buffers.",
            waiting != unreturned.end()
                ? "This is most likely a fault of the driver or of clscope, and not of the program."
                : "That went on beside the program's own work, so either may be at fault.");
    }
    return !kernel.empty();
}

void reportCrash(Inspection& inspection, ProcessId process, int signal, CallId inProgress) {
    const Model& model = inspection.model;
    const std::vector<CommandId> launches = lastLaunches(model, process);
    // With no call in progress, a kernel that is running on one of the driver's threads is the first suspect.
    const bool kernelPending = !launches.empty() && !model[launches[0]].finished;
    const CallId call = inProgress      ? inProgress
                        : kernelPending ? model[launches[0]].call
                                        : lastCallOf(model, process);

    Finding* finding = inspection.add(Rule::Crash, Severity::Error, call);
    if (!finding)
        return;
    std::string invented = inProgress ? describeInventedHandle(model, inProgress) : "";
    if (invented.empty() && kernelPending)
        invented = describeInventedHandle(model, model[launches[0]].call);
    const std::string place = inProgress      ? fmt::format(" in {}", functionOf(model, call))
                              : kernelPending ? " outside any OpenCL call, with a launch still pending"
                              : call
                                  ? fmt::format(" outside any OpenCL call, after {}", functionOf(model, call))
                                  : "";
    finding->message = fmt::format(
        "{} {}{}; {}.",
        model.processes.size() > 1 ? fmt::format("Process {}", model[process].systemId) : "The program",
        signal != 0 ? "crashed with " + model::signalName(signal) : "ended abruptly", place,
        !invented.empty() ? fmt::format("{}, which {} call created", invented,
                                        model[process].untracedFunctions.empty() ? "no" : "no traced")
                          : describeKernels(model, launches));
    finding->advice = adviceAfterCrash(model.recording);
    if (mayHaveBeenMeasuring(model, process)) {
        finding->message +=
            " clscope had not seen its own commands end, which read the memory after the program's.";
        finding->advice =
            "The fault may be in clscope's own commands and not in the program: see first whether it "
            "crashes without --contents and --capture-launch. " +
            finding->advice;
    }
    // Some drivers crash or abort where the specification asks for an error code.
    for (const CallId suspect : {kernelPending ? model[launches[0]].call : CallId(), inProgress})
        if (const std::optional<Cause> cause = suspect ? diagnose(model, suspect) : std::nullopt)
            finding->advice = fmt::format("{} was not valid: {}. {}", functionOf(model, suspect), cause->text,
                                          cause->advice);
    if (!invented.empty()) {
        finding->advice =
            "Look for a variable that was never set, as when an early exit jumps over the creation: start "
            "handles as NULL. Or the address of a handle, or of host memory, stands in the handle's place.";
        return;
    }
    for (const CommandId launch : launches)
        if (model[launch].call != call)
            finding->related.push_back({actorOf(model, launch) + " launched here", model[launch].call});
}

} // namespace

void findCrashes(Inspection& inspection) {
    const Model& model = inspection.model;
    const bool undisturbed = model.ending && model.ending->stopCause == session::StopCause::None;
    for (const ProcessId process : model.processes.ids()) {
        const int signal = crashSignalOf(model, process);
        if (signal == 0 && !(undisturbed && model[process].fate == model::Fate::Vanished))
            continue;
        const std::vector<CallId> calls = unreturnedCalls(model, process);
        if (std::ranges::any_of(calls, [&](CallId call) { return inspection.claimed(call); }))
            continue; // A more specific finding explains the end.
        if ((signal != 0 || !calls.empty()) && !reportOwnBuild(inspection, process, calls))
            reportCrash(inspection, process, signal, calls.empty() ? CallId() : calls.front());
    }
}

} // namespace clscope::findings
