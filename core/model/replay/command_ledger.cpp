#include "core/model/replay/command_ledger.h"

#include "core/api/meanings.h"
#include "core/base/error.h"
#include "core/model/details.h"
#include "core/model/replay/skip_notes.h"

namespace clscope::model {
namespace {

using api::CommandKind;
using session::Word;

} // namespace

CommandLedger::Window& CommandLedger::windowOf(Word token) {
    const Word thread = token >> session::tokenCountBits;
    if (!m_lastWindow || thread != m_lastThread) {
        m_lastWindow = &m_windows[thread];
        m_lastThread = thread;
    }
    return *m_lastWindow;
}

CommandLedger::Pending* CommandLedger::pendingOf(Word token) {
    Window& window = windowOf(token);
    const Word position = token - window.firstToken;
    if (position < window.commands.size()) [[likely]]
        return &window.commands[position];
    for (Window& earlier : m_interrupted)
        if (token - earlier.firstToken < earlier.commands.size())
            return &earlier.commands[token - earlier.firstToken];
    return nullptr;
}

void CommandLedger::trim(Window& window) {
    for (; !window.commands.empty(); window.commands.pop_front(), ++window.firstToken) {
        const Pending& oldest = window.commands.front();
        const Command& command = m_model[oldest.id];
        if (oldest.queued || command.timing == Timing::Pending || !m_model[command.call].returned)
            break;
    }
}

void CommandLedger::finishUntimed() {
    for (std::deque<Pending*>& list : m_queues) {
        for (Pending* pending : list)
            if (m_model[pending->id].timing != Timing::Pending)
                finish(*pending);
        if (!list.empty() && m_model[list.front()->id].finished)
            finishThrough(*list.front());
    }
    for (auto& [thread, window] : m_windows)
        if (!window.commands.empty())
            m_interrupted.emplace_back(window.firstToken).commands.swap(window.commands);
    m_interrupted.remove_if([this](Window& window) {
        trim(window);
        return window.commands.empty();
    });
}

std::deque<CommandLedger::Pending*>* CommandLedger::listOf(ObjectId queue) {
    if (!queue || m_model[queue].kind != api::ObjectKind::Queue)
        return nullptr;
    if (m_model[queue].details >= m_queues.size())
        m_queues.resize(m_model[queue].details + 1);
    return &m_queues[m_model[queue].details];
}

CommandId CommandLedger::byToken(Word token, Word step) const {
    const auto found = m_tokens.find(token);
    if (found == m_tokens.end() || step == 0)
        return found == m_tokens.end() ? CommandId() : found->second;
    const std::size_t first = firstCommandOf(m_model, m_model[found->second].call).index();
    return step <= found->second.index() - first ? CommandId(first + step - 1) : CommandId();
}

/// Adds a row for each command of the command buffer that the call runs, and gives the first of its queues.
ObjectId CommandLedger::enterRecorded(const OpenCall& call) {
    const CommandBufferDetails& buffer = commandBufferOf(m_model, call.subject);
    std::vector<ObjectId> queues = call.arguments.objects(Meaning::Queues);
    if (queues.empty())
        queues = buffer.queues;
    if (queues.empty() || m_model.isSkipping())
        return queues.empty() ? ObjectId() : queues.front();
    constexpr std::size_t maxCommands = 4'000'000'000;
    if (m_model.commands.size() + buffer.commands.size() > maxCommands)
        throw Error("it has more than 4,000,000,000 commands");
    for (const RecordedCommand& recorded : buffer.commands)
        m_model.commands.append(Command{.start = m_model.end,
                                        .call = call.id,
                                        .queue = queues[recorded.queue < queues.size() ? recorded.queue : 0],
                                        .launch = recorded.launch,
                                        .kind = m_model[recorded.call].signature().effect.command,
                                        .recorded = true});
    return queues.front();
}

template <typename Action>
void CommandLedger::forEachRecorded(CommandId closing, Action action) {
    for (std::size_t row = closing.index(); row > 0 && m_model[CommandId(row - 1)].recorded; --row)
        action(m_model.commands[CommandId(row - 1)]);
}

void CommandLedger::enter(OpenCall& call, LaunchId launch) {
    static constexpr Command blank;
    const ObjectId queue =
        call.arguments.has(Meaning::Queue) ? call.arguments.object(Meaning::Queue) : enterRecorded(call);
    call.command = m_model.commands.append(blank);
    Command& row = m_model.commands.back();
    row.start = m_model.end;
    row.call = call.id;
    row.queue = queue;
    row.launch = launch;
    row.kind = call.arguments.signature().effect.command;
    if (m_model.isSkipping()) [[unlikely]] {
        row.skipped = true;
        return;
    }
    if (m_model.recording.sanitize || m_model.recording.contents || m_model.recording.profileKernels ||
        !m_model.recording.captureLaunch.empty())
        m_tokens[call.commandToken] = call.command;

    Window& window = windowOf(call.commandToken);
    trim(window);
    if (window.commands.empty())
        window.firstToken = call.commandToken;
    window.commands.emplace_back().id = call.command;
}

template <typename Action>
void CommandLedger::forEachUsed(const Pending& pending, Action action) {
    const Command& command = m_model[pending.id];
    action(command.event);
    for (const ObjectId object : pending.objects)
        action(object);
    if (command.launch) {
        const Launch& launch = m_model[command.launch];
        for (std::uint32_t i = 0; i < launch.bindingCount; ++i)
            action(m_model.bindings[launch.firstBinding + i].object);
        action(launch.kernelObject);
    }
    action(command.queue);
}

void CommandLedger::leave(const OpenCall& call, const CallOutcome& outcome, ObjectId event) {
    Command& command = m_model.commands[call.command];
    command.status = m_model[call.id].status;
    command.event = event;
    const bool runsBuffer = command.kind == CommandKind::CommandBuffer;
    if (runsBuffer)
        forEachRecorded(call.command, [&](Command& recorded) {
            recorded.accepted = outcome.status == CL_SUCCESS;
            recorded.timing = recorded.accepted ? Timing::NotAvailable : Timing::NotTaken;
        });
    Pending* pending = pendingOf(call.commandToken);
    std::deque<Pending*>* list = listOf(command.queue);
    if (outcome.status != CL_SUCCESS || !list)
        return;
    if (!pending || pending->id != call.command) [[unlikely]]
        return leaveSkipped(call, outcome);
    command.accepted = true;
    command.timing = outcome.timed ? Timing::Pending : Timing::NotTaken;

    if (!command.launch) {
        pending->objects = call.arguments.namedObjects();
        std::erase_if(pending->objects, [this](ObjectId id) {
            return m_model[id].kind == api::ObjectKind::Event || m_model[id].kind == api::ObjectKind::Queue;
        });
        noteMapping(call, outcome);
    }
    if (runsBuffer)
        for (const ObjectId used : commandBufferOf(m_model, call.subject).kept)
            m_objects.touch(used);
    forEachUsed(*pending, [&](ObjectId used) {
        m_objects.hold(used);
        if (used && !m_model[used].touched && api::isMemory(m_model[used].kind) &&
            command.kind != CommandKind::Free)
            m_objects.touch(used);
    });
    noteFreeing(call);

    if (list->empty() || list->back()->id < call.command)
        list->push_back(pending);
    else // Another thread's later call has returned first.
        list->insert(std::ranges::upper_bound(*list, call.command, {}, &Pending::id), pending);
    pending->queued = true;
    if (!call.arguments.isNull(Meaning::WaitList))
        pending->awaited = call.arguments.waitList();
    if (m_model[call.id].blocking)
        pending->awaitedSince = m_model[call.id].start;
    if (m_model[call.id].blocking || (!outcome.timed && m_model.isSkipping()))
        finishThrough(*pending);
}

/// A command of a skipped part is in the session for its event, its mapping or what it frees. It is not
/// `accepted`, so it counts as no work, and keeps nothing alive.
void CommandLedger::leaveSkipped(const OpenCall& call, const CallOutcome& outcome) {
    m_model.commands[call.command].finished = true;
    noteMapping(call, outcome);
    noteFreeing(call);
}

void CommandLedger::noteFreeing(const OpenCall& call) {
    if (m_model[call.command].kind == CommandKind::Free && call.arguments.isNull(Meaning::Callback))
        for (const ObjectId allocation : call.arguments.objects(Meaning::Objects))
            if (allocation)
                m_objects.release(allocation, call.id);
}

void CommandLedger::noteMapping(const OpenCall& call, const CallOutcome& outcome) {
    const CommandKind kind = m_model[call.command].kind;
    if (kind != CommandKind::Map && kind != CommandKind::Unmap)
        return;
    const Arguments& arguments = call.arguments;
    const Meaning mapped = kind == CommandKind::Map ? Meaning::Source : Meaning::Memory;
    const ObjectId object = arguments.object(mapped);
    const Word pointer = api::isAddress(arguments.signature()[mapped].type) ? arguments.number(mapped)
                         : kind == CommandKind::Map                         ? outcome.result
                                                    : arguments.number(Meaning::MappedPointer);
    if (!object)
        return;
    if (kind == CommandKind::Map) {
        m_openMappings.emplace(std::pair(object, pointer), m_model.mappings.size());
        m_model.mappings.push_back({call.command, {}, object, pointer, arguments.number(Meaning::MapFlags)});
    } else if (const auto [first, end] = m_openMappings.equal_range({object, pointer}); first != end) {
        const auto latest = std::prev(end);
        m_model.mappings[latest->second].unmap = call.command;
        m_model.unmappings.emplace(call.command, latest->second);
        m_openMappings.erase(latest);
    }
}

void CommandLedger::finish(Pending& pending) {
    Command& command = m_model.commands[pending.id];
    if (command.finished)
        return;
    command.finished = true;
    if (command.kind == CommandKind::CommandBuffer)
        forEachRecorded(pending.id, [](Command& recorded) { recorded.finished = true; });
    pending.seenOverAt = m_model.end;
    m_lanes.add({pending.id, !pending.awaited.empty(), pending.seenOverAt, pending.awaitedSince});
    if (command.status == CL_COMPLETE && !m_model.isSkipping())
        m_implied.insert(m_implied.end(), pending.awaited.begin(), pending.awaited.end());
    forEachUsed(pending, [this](ObjectId used) { m_objects.letGo(used); });
}

/// On an in-order queue, the commands before it are over too.
void CommandLedger::finishInQueue(Pending& pending) {
    const ObjectId queue = m_model[pending.id].queue;
    const bool inOrder = m_model[queue].isInOrder();
    if (!inOrder)
        finish(pending);
    for (std::deque<Pending*>& list = *listOf(queue); !list.empty(); list.pop_front()) {
        Pending& oldest = *list.front();
        if (!m_model[oldest.id].finished && !(inOrder && oldest.id <= pending.id))
            break;
        finish(oldest);
        oldest.queued = false;
    }
}

/// So are those that it waited for. Nothing else may tell of an untimed one.
void CommandLedger::finishThrough(Pending& pending) {
    finishInQueue(pending);
    while (!m_implied.empty()) {
        Pending* other = unfinishedOf(m_implied.back());
        m_implied.pop_back();
        if (other && m_model[other->id].timing == Timing::NotTaken)
            finishInQueue(*other);
    }
}

void CommandLedger::finishQueue(ObjectId queue, CallId wait) {
    std::deque<Pending*>* list = listOf(queue);
    while (list && !list->empty() && m_model[list->front()->id].call < wait) {
        if (list->size() == 1)
            list->front()->awaitedSince = m_model[wait].start;
        finishThrough(*list->front());
    }
}

CommandLedger::Pending* CommandLedger::unfinishedOf(ObjectId event) {
    const CommandId id = commandOf(m_model, event);
    if (!id || !m_model[id].accepted || m_model[id].finished)
        return nullptr;
    const std::deque<Pending*>& list = *listOf(m_model[id].queue);
    const auto found = std::ranges::lower_bound(list, id, {}, &Pending::id);
    return found == list.end() ? nullptr : *found;
}

void CommandLedger::finishEvent(ObjectId event, Nanoseconds awaitedSince) {
    if (Pending* pending = unfinishedOf(event)) {
        pending->awaitedSince = awaitedSince;
        finishThrough(*pending);
    }
}

void CommandLedger::end(session::Words words) {
    const auto end = session::fieldsIn<session::CommandEnd>(words);
    Pending* pending = pendingOf(end.token);
    if (!pending && end.status != CL_COMPLETE)
        countLateMistake(m_model);
    if (!pending || m_model[pending->id].timing != Timing::Pending)
        return;
    Command& command = m_model.commands[pending->id];
    command.status = static_cast<std::int16_t>(end.status);
    command.timing = Timing::NotAvailable;
    if (command.status != CL_COMPLETE) {
        std::vector<CommandId>& failed = m_model.failedCommands;
        failed.insert(std::ranges::upper_bound(failed, pending->id), pending->id);
        return finish(*pending); // It may have failed with a dependency, before its turn.
    }
    if (pending->queued)
        finishThrough(*pending);
    place(command, end, pending->seenOverAt);
}

/// Puts the device's times on the host's clock. Drivers have no working call for that, but a command is
/// queued while its enqueue call runs and has ended when the host sees it over. The offset between the clocks
/// is kept from command to command, and moved as little as those bounds demand, which also follows drift.
void CommandLedger::place(Command& command, const session::CommandEnd& times, Nanoseconds seenOverAt) {
    constexpr Word implausible = Word{1} << 50;
    const Word queued = times.queued, submitted = queued + times.untilSubmit,
               start = submitted + times.untilStart;
    const Word duration = times.duration;
    if (api::isFakeTimestamp(start) || duration >= implausible)
        return;
    const auto since = [start](Word earlier) {
        return static_cast<Nanoseconds>(earlier != 0 && start - earlier < implausible ? start - earlier : 0);
    };
    const Nanoseconds entry = m_model[command.call].start;
    Nanoseconds hostStart = entry + since(queued);
    const auto [offset, isFirst] = m_clockOffsets.try_emplace(queueOf(m_model, command.queue).device);
    if (!isFirst) {
        const Nanoseconds latest = queued != 0 ? m_model.endOf(command.call) + since(queued) : never;
        hostStart = std::clamp(static_cast<Nanoseconds>(start + offset->second), hostStart, latest);
    }
    hostStart = std::max(std::min(hostStart, seenOverAt - static_cast<Nanoseconds>(duration)), entry);
    offset->second = static_cast<Word>(hostStart) - start;

    command.timing = Timing::Measured;
    command.start = hostStart;
    command.sinceQueued = Span(std::min(since(queued), hostStart - entry));
    command.sinceSubmitted = Span(std::min(since(submitted), command.sinceQueued.ns()));
    command.duration = Span(static_cast<Nanoseconds>(duration));
}

} // namespace clscope::model
