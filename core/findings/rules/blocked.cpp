#include "core/findings/endings.h"
#include "core/findings/inspection.h"
#include "core/findings/ordering.h"
#include "core/model/arguments.h"
#include "core/model/statistics.h"

namespace clscope::findings {
namespace {

constexpr Nanoseconds second = 1'000'000'000;
constexpr Nanoseconds stallLimit = 5 * second;
/// How long a process must be quiet before an unset user event counts: another thread may be about to set it.
constexpr Nanoseconds graceWhileRunning = 2 * second, graceOnceEnded = second / 4;

/// The last moment at which a call of the process began or returned, or one of its commands ended.
Nanoseconds lastProgress(const Model& model, ProcessId process) {
    Nanoseconds last = 0;
    for (const model::ThreadId id : model.threads.ids())
        for (const auto& lane : model[id].lanes)
            if (model[id].process == process && !lane.empty())
                last = std::max(last, model[lane.back()].start + model[lane.back()].duration.ns());
    for (const CommandId id : model.commands.ids())
        if (model[id].measured() && model[id].end() > last && model.processOf(model[id].call) == process)
            last = model[id].end();
    return last;
}

/// The commands that a call waits for and that are not over, in order.
std::vector<CommandId> awaitedCommands(const Model& model, CallId call) {
    std::vector<CommandId> awaited;
    const model::Arguments arguments(model, call);
    for (const ObjectId event : arguments.waitList())
        if (const CommandId command = commandOf(model, event); command && !model[command].finished)
            awaited.push_back(command);
    if (const ObjectId queue = arguments.object(Meaning::Queue))
        for (const CommandId id : model.commands.ids())
            if (model[id].queue == queue && model[id].accepted && !model[id].finished &&
                model[id].call < call)
                awaited.push_back(id);
    std::ranges::sort(awaited);
    return awaited;
}

ObjectId unsetUserEvent(Inspection& inspection, CallId call, const std::vector<CommandId>& awaited) {
    const Model& model = inspection.model;
    if (!inspection.made(Function::clCreateUserEvent))
        return {};
    const Ordering& ordering = inspection.ordering();
    if (const CommandId own = model.commandOf(call))
        return ordering.unsetGateOf(own);
    for (const ObjectId event : model::Arguments(model, call).waitList())
        if (const ObjectId gate = ordering.unsetGateOf(event))
            return gate;
    for (const CommandId command : awaited)
        if (const ObjectId gate = ordering.unsetGateOf(command))
            return gate;
    return {};
}

std::string describeWait(const Model& model, CallId call) {
    const Nanoseconds waited = model.endOf(call) - model[call].start;
    if (model[model.processOf(call)].fate == model::Fate::Running)
        return fmt::format("{} has been blocked for {} s", functionOf(model, call), waited / second);
    return fmt::format("{} never returned and was blocked for {}", functionOf(model, call),
                       formatDuration(waited));
}

void reportGate(Inspection& inspection, CallId call, ObjectId gate, const std::vector<CommandId>& awaited) {
    const Model& model = inspection.model;
    Finding* finding = inspection.add(Rule::Blocked, Severity::Error, model[gate].createdBy);
    if (!finding)
        return;
    const auto held =
        std::ranges::find(awaited, gate, [&](CommandId c) { return inspection.ordering().unsetGateOf(c); });
    finding->message = fmt::format(
        "{}: it waits for {}{}, whose status nothing has set.", describeWait(model, call),
        held == awaited.end() ? "" : actorOf(model, *held) + ", which is held up by ", nameOf(model, gate));
    finding->advice =
        "Call clSetUserEventStatus before this wait or from another thread, on error paths too. A "
        "negative status cancels the commands behind the event.";
    finding->related.push_back({"blocked here", call});
    if (held != awaited.end())
        finding->related.push_back({"held-up command enqueued here", model[*held].call});
}

/// Drivers also compile when they are asked for a program's binaries.
bool compiles(const Model& model, CallId call) {
    return model[call].signature().builds() || model[call].function == Function::clGetProgramInfo;
}

/// Whether the commands without device times could account for the wait, if they were as slow as the slowest
/// of their kernel's launches that were timed.
bool mayTakeSoLong(const Model& model, CallId call, const std::vector<CommandId>& awaited) {
    constexpr Nanoseconds ofOtherCommand = 1'000'000;
    std::map<std::string, Nanoseconds> longest;
    for (const model::KernelStatistics& kernel : kernelStatistics(model))
        longest[kernel.name] = kernel.times.measured > 0 ? kernel.times.max : model.end;
    Nanoseconds left = model.endOf(call) - model[call].start;
    for (const CommandId id : awaited)
        if (left > 0 && model[id].timing != model::Timing::Pending)
            left -= model[id].launch
                        ? 2 * longest[model[model[model[id].launch].kernel].name] + ofOtherCommand
                        : ofOtherCommand;
    return left < stallLimit / 2;
}

/// Whether there can be progress that the session does not show: a compiler's, that of --sanitize going
/// through large buffers, that of skipped commands, or that of several commands without device times.
bool mayBeBusy(const Model& model, CallId call, const std::vector<CommandId>& awaited) {
    if (!model.skips.empty() &&
        model.skips.back().to.value_or(model::never) >= model[call].start - stallLimit)
        return true;
    if (awaited.empty())
        return (compiles(model, call) || model.recording.sanitize) &&
               model.endOf(call) - model[call].start < 60 * second;
    const bool getsNoTimes = model.recording.deviceTiming == session::DeviceTiming::Off ||
                             std::ranges::any_of(model.commands.ids(), [&](CommandId id) {
                                 return model[id].timing == model::Timing::NotAvailable;
                             });
    return awaited.size() > 1 && (getsNoTimes || mayTakeSoLong(model, call, awaited));
}

/// A launch returns at once, unless clscope builds or runs its own copy of the kernel inside the call.
bool reportOwnWork(Inspection& inspection, CallId call) {
    const Model& model = inspection.model;
    const std::string& built = model[model[call].thread].ownBuild;
    const bool runsCopy = model[call].signature().effect.command == api::CommandKind::Kernel &&
                          (model.recording.checkKernels || model.recording.profileKernels);
    if (built.empty() && !runsCopy)
        return false;
    const bool mayBeEndless = built.empty() && !mayBeBusy(model, call, {});
    if (Finding* finding =
            inspection.add(Rule::Blocked, mayBeEndless ? Severity::Warning : Severity::Note, call)) {
        finding->message = fmt::format(
            "{}: {}.", describeWait(model, call),
            built.empty() ? fmt::format("it waits for clscope's own copy of kernel '{}', which the "
                                        "driver is still compiling or running",
                                        finding->kernel)
                          : fmt::format("the driver is building clscope's own kernel '{}'", built));
        finding->advice = "Some drivers take minutes to compile such a copy of a large kernel, which is no "
                          "fault of the program's. "
                          "Record it without --check-kernels and --profile-kernels: if it hangs then too, "
                          "that report says what it waits for.";
    }
    return true;
}

void reportStall(Inspection& inspection, CallId call, const std::vector<CommandId>& awaited) {
    const Model& model = inspection.model;
    if (reportOwnWork(inspection, call))
        return;
    Finding* finding = inspection.add(
        Rule::Blocked, mayBeBusy(model, call, awaited) ? Severity::Note : Severity::Error, call);
    if (!finding)
        return;
    const auto kernel = std::ranges::find_if(awaited, [&](CommandId id) { return bool(model[id].launch); });
    const CommandId suspect = kernel != awaited.end() ? *kernel
                              : awaited.empty()       ? CommandId()
                                                      : awaited.front();
    if (!suspect) {
        finding->message = fmt::format("{}, with no progress in the driver.", describeWait(model, call));
        finding->advice =
            compiles(model, call)
                ? "The compiler is slow or stuck on this source. Large unrolled loops are a common cause."
                : "Look for a blocking call in a callback, or for a lock that a callback waits for.";
        return;
    }
    finding->message =
        fmt::format("{}: it waits for {} on {}, which has not finished.", describeWait(model, call),
                    actorOf(model, suspect), nameOf(model, model[suspect].queue));
    finding->advice =
        "Unless the work simply takes this long, look for a loop in the kernel that never ends, a "
        "barrier that only some work-items reach, or a blocking call in a callback.";
    finding->related.push_back({"enqueued here", model[suspect].call});
    if (model[suspect].timing == model::Timing::NotTaken && suspect != awaited.back()) {
        finding->message =
            fmt::format("{}: it waits for {} on {} or a later one of {}, which were not timed.",
                        describeWait(model, call), actorOf(model, suspect),
                        nameOf(model, model[suspect].queue), counted(awaited.size(), "command"));
        finding->advice += " Record with --device-timing all to learn which has not finished.";
    }
}

} // namespace

void findBlockedCalls(Inspection& inspection) {
    const Model& model = inspection.model;
    for (const ProcessId process : model.processes.ids()) {
        const std::vector<CallId> calls = unreturnedCalls(model, process);
        const Nanoseconds grace =
            model[process].fate == model::Fate::Running ? graceWhileRunning : graceOnceEnded;
        if (calls.empty() || model.endOf(calls.back()) - model[calls.back()].start < grace)
            continue;
        const bool crashed = crashSignalOf(model, process) != 0;
        const Nanoseconds quiet = model.endOf(calls.back()) - lastProgress(model, process);
        for (const CallId call : calls) {
            const bool overdue = model.endOf(call) - model[call].start >= stallLimit;
            if (quiet < grace && !overdue)
                continue;
            const std::vector<CommandId> awaited = awaitedCommands(model, call);
            if (const ObjectId gate = unsetUserEvent(inspection, call, awaited))
                reportGate(inspection, call, gate, awaited);
            else if (quiet >= stallLimit && !crashed && !inspection.claimed(call))
                reportStall(inspection, call, awaited);
            else
                continue;
            if (!crashed) // A process that vanished in such a wait was killed for it.
                inspection.claim(call);
        }
    }
}

} // namespace clscope::findings
