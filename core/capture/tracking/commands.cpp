#include "core/capture/tracking/commands.h"

#include "core/capture/tracking/pending_commands.h"
#include "core/capture/tracking/registry.h"

namespace clscope::capture {
namespace {

/// What a call enqueues, or records in a command buffer.
Work workOf(const Invocation& call, TrackedCall& tracked) {
    Work work;
    work.used = lookUpObjects(call, tracked, &work);
    work.written = work.transferTargets;
    const auto named = [&](ObjectKind kind) {
        const auto found = std::ranges::find(work.used, kind, &Tracked::kind);
        return found == work.used.end() ? nullptr : *found;
    };
    tracked.subject = named(ObjectKind::CommandBuffer);
    const TrackedPointer kernel = named(ObjectKind::Kernel);
    if (!kernel)
        return work;

    Launch& launch = work.launches.emplace_back(Launch{kernel});
    launch.shape = std::hash<std::string>()(kernel->kernel->name);
    for (const Word size : api::launchOf(call).global)
        launch.shape = launch.shape * 1'000'003 + size;
    const bool argumentsAreKnown = !registry().untraced().setsArguments();
    const std::lock_guard lock(registry().mutex);
    launch.arguments = kernel->kernel->arguments;
    for (KernelArgument& argument : launch.arguments) {
        if (argument.object && argument.object->dead()) {
            argument.object = nullptr;
            if (argumentsAreKnown && tracked.staleHandle == CL_SUCCESS)
                tracked.staleHandle = CL_INVALID_KERNEL_ARGS;
        }
        if (argument.object)
            work.used.push_back(argument.object);
        if (argument.object && argument.writable && api::isMemory(argument.object->kind))
            work.written.push_back(argument.object);
    }
    return work;
}

void append(Work& work, const Work& more) {
    const auto extend = [](auto& list, const auto& added) {
        list.insert(list.end(), added.begin(), added.end());
    };
    extend(work.used, more.used);
    extend(work.written, more.written);
    extend(work.transferTargets, more.transferTargets);
    extend(work.launches, more.launches);
}

void trackEvent(PendingCommand& command, const SharedEvent& event) {
    const TrackedPointer queue = registry().find(toWord(command.queue), ObjectKind::Queue);
    registry().add(command.work.used.emplace_back(
        std::make_shared<Tracked>(Tracked{.kind = ObjectKind::Event,
                                          .holders = 1,
                                          .handle = toWord(event.get()),
                                          .context = queue ? queue->context : nullptr,
                                          .queue = queue,
                                          .ownReference = event,
                                          .sequence = command.sequence})));
}

/// The driver frees these allocations itself, unless the program gave it a function for that.
void releaseFreedAllocations(const PendingCommand& command) {
    const std::lock_guard lock(registry().mutex);
    for (const TrackedPointer& object : command.work.used)
        if (object->kind == ObjectKind::Svm)
            object->references = 0;
}

} // namespace

void recordInCommandBuffer(Invocation& call) {
    TrackedCall tracked(call);
    Work work = workOf(call, tracked);
    tracked.recorded = &work;
    call.proceed();
    if (!call.succeeded() || !tracked.subject)
        return;
    std::erase(work.used, tracked.subject);
    const std::lock_guard lock(registry().mutex);
    CommandBufferState& commands = *tracked.subject->commands;
    ++commands.steps;
    for (Launch& launch : work.launches)
        launch.step = commands.steps;
    for (const TrackedPointer& used : work.used)
        ++used->holders;
    append(commands.work, work);
}

void enqueueCommand(Invocation& call) {
    TrackedCall tracked(call);
    Work work = workOf(call, tracked);
    auto queue = call.get<cl_command_queue>(Meaning::Queue);
    if (const std::lock_guard lock(registry().mutex); tracked.subject) {
        const CommandBufferState& commands = *tracked.subject->commands;
        const api::Sizes given = call.numbers(Meaning::Queues);
        append(work, commands.work);
        if (!given.empty())
            queue = fromWord<cl_command_queue>(given[0]);
        else if (!commands.queues.empty())
            queue = commands.queues[0];
    }
    auto command = std::make_unique<PendingCommand>(call, queue, std::move(work));
    tracked.command = command.get();

    cl_event own = nullptr;
    const bool programGetsEvent = call.number(Meaning::NewEvent) != 0 && !call.eventIsOurs;
    command->chooseSheet(call, programGetsEvent);
    const Substitution withEvent(call, Meaning::NewEvent, &own,
                                 !command->isQuiet() && call.canHaveEvent() &&
                                     call.number(Meaning::NewEvent) == 0);
    if (call.blocks() && command->inOrder)
        proceedWithWaitForQueue(call);
    else
        call.proceed();
    const SharedEvent& event = command->event(call);
    if (own && call.succeeded())
        driver.clReleaseEvent(own);
    if (event && programGetsEvent)
        trackEvent(*command, event);
    if (event && call.signature().effect.command == api::CommandKind::Free &&
        call.number(Meaning::Callback) == 0)
        releaseFreedAllocations(*command);
    PendingCommand::watch(std::move(command));
}

} // namespace clscope::capture
