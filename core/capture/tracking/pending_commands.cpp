#include "core/capture/tracking/pending_commands.h"

#include "core/capture/command_list.h"
#include "core/capture/owned.h"
#include "core/capture/process_state.h"
#include "core/capture/thread_log.h"
#include "core/capture/tracking/registry.h"

namespace clscope::capture {
namespace {

struct PendingCommands {
    CommandList<std::unique_ptr<PendingCommand>> list;
    std::timed_mutex polling;
    std::atomic<Word> count = 0;
    std::atomic<unsigned> sharedMemoryEpoch = 0;
};

/// The commands that this thread's latest wait has ended.
struct AwaitedCommands {
    cl_command_queue queue = nullptr;
    Word lastSequence = 0;
};
constinit thread_local AwaitedCommands awaitedCommands;

} // namespace

void closeSheetOf(const TrackedPointer& queue) {
    if (const auto sheets = queue ? queue->parts.find<QueueSheets>() : nullptr)
        sheets->close();
}

void proceedWithWaitForQueue(Invocation& call) {
    const AwaitedCommands awaited{call.get<cl_command_queue>(Meaning::Queue),
                                  processState<PendingCommands>().count};
    call.proceed();
    if (call.succeeded())
        awaitedCommands = awaited;
}

std::atomic<unsigned>& sharedMemoryEpoch() {
    return processState<PendingCommands>().sharedMemoryEpoch;
}

PendingCommand::PendingCommand(const Invocation& call, cl_command_queue on, Work does)
    : queue(on), token(call.commandToken), sequence(++processState<PendingCommands>().count),
      work(std::move(does)) {
    const TrackedPointer tracked = registry().find(toWord(queue), ObjectKind::Queue);
    inOrder = tracked && !(tracked->flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    if (tracked && tracked->context && !registry().isDead(tracked))
        m_sheets = tracked->parts.made<QueueSheets>(queue, fromWord<cl_context>(tracked->context->handle));
    const api::CommandKind kind = call.signature().effect.command;
    const std::lock_guard lock(registry().mutex);
    for (const TrackedPointer& object : work.used)
        ++object->holders;
    for (const TrackedPointer& object : work.written) {
        Writers& writers = object->root().writers;
        const bool follows = writers.pending++ == 0 || (inOrder && writers.queue == queue);
        writers.unordered |= !follows;
        writers.epoch += !follows;
        writers.queue = queue;
        object->root().mappings += (kind == api::CommandKind::Map) - (kind == api::CommandKind::Unmap);
    }
}

PendingCommand::~PendingCommand() {
    try {
        leaveSheet();
        for (const auto& step : m_whenOver)
            step();
        std::unique_lock lock(registry().mutex);
        for (const TrackedPointer& object : work.written)
            if (Writers& writers = object->root().writers; --writers.pending == 0)
                writers.unordered = false;
        lock.unlock();
        registry().letGo(work.used);
    } catch (const std::exception& failure) {
        ThreadLog::reportFailure(failure);
    }
}

void PendingCommand::chooseSheet(const Invocation& call, bool programGetsEvent) {
    if (!m_sheets || !m_sheets->countCommand() || !inOrder)
        return;
    // The read of a sheet must not end up behind a command that waits for a user event.
    if (programGetsEvent || call.blocks() || programCanHoldCommandsUp())
        return m_sheets->close();
    if (call.signature().effect.command != api::CommandKind::Kernel || settings.checkKernels ||
        settings.profileKernels || settings.captureNth != 0 || call.tracked->staleHandle != CL_SUCCESS ||
        ThreadLog::current().callbackDepth > 0 || usesMemoryOfProgram(work))
        return;
    m_sheet = m_sheets->join();
    m_isOnSheet = m_sheet != nullptr;
}

void PendingCommand::leaveSheet() {
    if (std::exchange(m_isOnSheet, false))
        m_sheets->leave(m_sheet);
}

const SharedEvent& PendingCommand::event(const Invocation& call) {
    const auto given = call.get<cl_event*>(Meaning::NewEvent);
    if (!m_event && given && call.succeeded() && *given) {
        driver.clRetainEvent(*given);
        m_event = adoptEvent(*given);
    }
    return m_event;
}

SideCommands* PendingCommand::addSideCommands(const Invocation& call) {
    const Word count = call.number(std::size_t{call.signature()[Meaning::WaitList].countIndex});
    if (!queue || call.numbers(Meaning::WaitList).size() != count ||
        (call.number(Meaning::WaitList) != 0) != (count != 0))
        return nullptr;
    SideCommands& side =
        *m_sideCommands.emplace_back(std::make_unique<SideCommands>(call, queue, m_sheets, m_sheet));
    // PoCL does not keep a launch's samplers, and the program may release them while the launch is held up.
    for (const Launch& launch : work.launches)
        for (const KernelArgument& argument : launch.arguments)
            if (const TrackedPointer& object = argument.object;
                object && object->kind == ObjectKind::Sampler && registry().isHeld(object) &&
                driver.clRetainSampler(fromWord<cl_sampler>(object->handle)) == CL_SUCCESS)
                side.keepAlive(Owned<cl_sampler>(fromWord<cl_sampler>(object->handle)));
    return &side;
}

/// A command that was refused has no event, but what was enqueued in front of it still has to end.
bool PendingCommand::concludeIfOver(Occasion occasion) {
    const bool patient = occasion == Occasion::AfterWait;
    constexpr Nanoseconds patience = 2'000'000'000;
    // rusticl ends a wait for a queue a moment before it gives the earlier commands their last state.
    constexpr Nanoseconds toSettle = 200'000'000;
    const bool isAwaited =
        patient && queue == awaitedCommands.queue && sequence <= awaitedCommands.lastSequence;
    if (m_sheet && !m_sheet->isFetched) {
        if (occasion == Occasion::InPassing)
            m_sheets->close();
        return false;
    }
    if (m_sheet && !m_sheet->read) // The driver has refused it, as after the loss of a device.
        return std::ranges::all_of(m_sideCommands, [](const auto& side) { return side->ends(0); });
    const SharedEvent& last = m_sheet ? m_sheet->read : m_event;
    if (last && !endWithin(queue, {&last, 1}, isAwaited ? toSettle : 0))
        return false;
    const bool waits = patient && last && !std::exchange(m_waitedOnce, true);
    for (const auto& side : m_sideCommands)
        if (!side->ends(waits ? patience : 0))
            return false;
    if (!m_sheet || stateOf(last.get()) == CL_COMPLETE)
        for (const auto& side : m_sideCommands)
            side->drawConclusions();
    return true;
}

void pollPendingCommands(Occasion occasion) {
    auto& pending = processState<PendingCommands>();
    if (pending.list.size() == 0 || occasion == Occasion::DuringWait)
        return;
    // Destroying a command releases OpenCL objects, so `ended` is declared first and outlives the lock.
    std::vector<std::unique_ptr<PendingCommand>> ended;
    // A thread that has waited for a launch must not go on while another is still reading its memory.
    const bool patient = occasion == Occasion::AfterWait;
    const std::unique_lock lock(pending.polling, std::chrono::seconds(patient ? 3 : 0));
    if (lock)
        pending.list.poll(
            [occasion](const auto& command, const auto&) { return command->concludeIfOver(occasion); },
            ended);
}

void PendingCommand::watch(std::unique_ptr<PendingCommand> command) {
    constexpr Word pollEvery = 128;
    command->leaveSheet();
    if (!command->m_event && !command->m_sheet && command->m_sideCommands.empty())
        return;
    [[maybe_unused]] static const bool watched = (watchWith(pollPendingCommands), true);
    const bool due = command->sequence % pollEvery == 0;
    const cl_command_queue queue = command->queue;
    processState<PendingCommands>().list.add(queue, std::move(command));
    if (due)
        pollEvents();
}

} // namespace clscope::capture
