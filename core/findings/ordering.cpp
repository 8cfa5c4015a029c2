#include "core/findings/ordering.h"

#include "core/api/meanings.h"
#include "core/api/queries.h"
#include "core/findings/wording.h"
#include "core/model/arguments.h"
#include "core/model/details.h"
#include "core/model/sites.h"

#include <cstring>
#include <utility>

namespace clscope::findings {

struct Ordering::Queue {
    CommandId barrier;           ///< What every later command waits for.
    std::vector<CommandId> open; ///< The commands that no later one of the queue is known to wait for.
    std::size_t finished = 0;    ///< How many of `open` a clFinish has covered,
    Nanoseconds finishedAt = 0;  ///< and when that returned.
};

/// The commands so far of one run of a command buffer.
struct Ordering::Replay {
    std::vector<CommandId> commands;
    std::unordered_map<std::uint64_t, CommandId> bySyncPoint;
    CommandId barrier;
};

Ordering::Ordering(const Model& model)
    : m_model(model), m_waitsForAll(model.commands.size()), m_knownOver(model.commands.size(), model::never),
      m_earliestStart(model.commands.size()), m_visitedIn(model.commands.size()) {
    std::unordered_map<ObjectId, Queue> queues;
    std::vector<Gate> gates;
    m_dependenciesEnd.reserve(model.commands.size());
    const auto isNextOf = [&](CallId call) {
        return m_dependenciesEnd.size() < model.commands.size() &&
               model[CommandId(m_dependenciesEnd.size())].call == call;
    };
    for (const CallId id : model.calls.ids()) {
        if (model[id].function == Function::clFinish)
            finish(id, queues[model[id].subject]);
        else if (!isNextOf(id))
            observe(id);
        for (Replay replay; isNextOf(id); m_dependenciesEnd.push_back(m_dependencies.size())) {
            const CommandId next(m_dependenciesEnd.size());
            if (model[next].queue && (model[next].accepted || !model[id].returned))
                enqueue(next, queues[model[next].queue], replay, gates);
        }
    }
    allowForSkips();
    propagate(gates);
}

void Ordering::enqueue(CommandId id, Queue& queue, Replay& replay, std::vector<Gate>& gates) {
    const model::Command& command = m_model[id];
    const model::Call& call = m_model[command.call];
    const std::vector<ObjectId> waitList = model::Arguments(m_model, command.call).waitList();
    const bool inOrder = (m_model[command.queue].flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
    const bool barrier = command.kind == api::CommandKind::Barrier && !command.recorded;

    m_waitsForAll[id.index()] =
        inOrder || (waitList.empty() && (barrier || command.kind == api::CommandKind::Marker));
    if (command.recorded || command.kind == api::CommandKind::CommandBuffer)
        orderWithinReplay(id, replay);
    if (command.kind == api::CommandKind::Signal || command.kind == api::CommandKind::Wait)
        orderBySemaphores(id);
    if (m_waitsForAll[id.index()]) {
        m_dependencies.insert(m_dependencies.end(), queue.open.begin(), queue.open.end());
        queue.open.clear();
        queue.finished = 0;
    }
    if (queue.barrier && !inOrder)
        m_dependencies.push_back(queue.barrier);
    for (const ObjectId event : waitList) {
        if (isUserEvent(m_model, event))
            gates.push_back({id, event});
        else if (const CommandId awaited = commandOf(m_model, event); awaited < id)
            m_dependencies.push_back(awaited);
    }
    queue.open.push_back(id);
    if (barrier)
        queue.barrier = id;

    m_earliestStart[id.index()] = call.start;
    if (call.blocking && call.returned)
        learn(id, m_model.endOf(command.call));
}

void Ordering::orderWithinReplay(CommandId id, Replay& replay) {
    const model::Arguments arguments(m_model, id);
    const std::vector<std::uint32_t> points = arguments.syncPoints();
    const bool isBarrier = m_model[id].kind == api::CommandKind::Barrier;
    if (!m_model[id].recorded || (isBarrier && points.empty()))
        m_dependencies.insert(m_dependencies.end(), replay.commands.begin(), replay.commands.end());
    if (replay.barrier)
        m_dependencies.push_back(replay.barrier);
    for (const std::uint32_t point : points)
        if (const auto earlier = replay.bySyncPoint.find(point); earlier != replay.bySyncPoint.end())
            m_dependencies.push_back(earlier->second);
    if (!arguments.isNull(Meaning::NewSyncPoint))
        replay.bySyncPoint[arguments.number(Meaning::NewSyncPoint)] = id;
    if (isBarrier)
        replay.barrier = id;
    if (isBarrier && points.empty())
        replay.commands.clear();
    replay.commands.push_back(id);
}

/// A wait follows the latest signal of its semaphore. Where OpenCL has given none since the last wait,
/// another API does, perhaps after it has waited for any of OpenCL's.
void Ordering::orderBySemaphores(CommandId id) {
    for (const ObjectId semaphore : model::Arguments(m_model, id).objects(Meaning::Objects)) {
        if (m_model[id].kind == api::CommandKind::Signal)
            m_signals[semaphore] = id;
        else if (const auto own = m_signals.extract(semaphore))
            m_dependencies.push_back(own.mapped());
        else
            std::ranges::copy(m_signals | std::views::values, std::back_inserter(m_dependencies));
    }
}

void Ordering::finish(CallId id, Queue& queue) {
    if (!m_model[id].returned)
        return;
    // Where two threads finish one queue at once, the later call may be the first to return.
    if (m_model[id].start >= queue.finishedAt)
        queue.open.erase(queue.open.begin(),
                         queue.open.begin() + static_cast<std::ptrdiff_t>(queue.finished));
    queue.finished = queue.open.size();
    queue.finishedAt = m_model.endOf(id);
    for (const CommandId command : queue.open)
        learn(command, queue.finishedAt);
}

void Ordering::observe(CallId id) {
    const model::Call& call = m_model[id];
    switch (call.function) {
    case Function::clWaitForEvents:
        if (call.returned && !isBindingsOwn(m_model, id))
            for (const ObjectId event : model::Arguments(m_model, id).waitList())
                learn(commandOf(m_model, event), m_model.endOf(id));
        break;
    case Function::clGetEventInfo: {
        const model::Arguments arguments(m_model, id);
        const std::string_view answer = arguments.bytes(Meaning::Answer);
        cl_int status = CL_QUEUED;
        if (arguments.number(Meaning::Query) == CL_EVENT_COMMAND_EXECUTION_STATUS &&
            answer.size() >= sizeof status)
            std::memcpy(&status, answer.data(), sizeof status);
        if (status <= CL_COMPLETE)
            learn(commandOf(m_model, call.subject), m_model.endOf(id));
        break;
    }
    case Function::clGetEventProfilingInfo: {
        // It should succeed only for a complete command, but some drivers give the times that they have so
        // far.
        const model::Arguments arguments(m_model, id);
        const CommandId command = commandOf(m_model, call.subject);
        if (command && !api::isFakeTimestamp(api::valueIn<std::uint64_t>(arguments.bytes(Meaning::Answer))) &&
            (arguments.number(Meaning::Query) >= CL_PROFILING_COMMAND_END || m_model[command].estimated() ||
             (m_model[command].measured() && m_model[command].end() <= m_model.endOf(id))))
            learn(command, m_model.endOf(id));
        break;
    }
    case Function::eventCallback:
        if (static_cast<cl_int>(model::Arguments(m_model, id).number(Meaning::ExecutionStatus)) <=
            CL_COMPLETE)
            learn(commandOf(m_model, call.subject), call.start);
        break;
    case Function::clSetUserEventStatus:
        if (!call.failed())
            m_userEventSetAt.try_emplace(call.subject, call.start);
        break;
    default: break;
    }
}

void Ordering::learn(CommandId command, Nanoseconds time) {
    if (command)
        m_knownOver[command.index()] = std::min(m_knownOver[command.index()], time);
}

/// A skipped wait may have seen any earlier command over. And a skipped command may wait for a user event,
/// and hold up whatever is enqueued until that is set.
void Ordering::allowForSkips() {
    if (m_model.skips.empty())
        return;
    const auto firstFrom = [this](Nanoseconds time) {
        return m_model.commands.partitionPoint(
            [&](const model::Command& command) { return m_model[command.call].start < time; });
    };
    std::size_t row = 0;
    for (const model::Skip& skip : m_model.skips) {
        const Nanoseconds end = skip.to.value_or(model::never);
        const std::size_t after = firstFrom(end);
        for (; row < after; ++row)
            learn(CommandId(row), skip.from);
        Nanoseconds released = 0;
        for (const auto& [event, setAt] : m_userEventSetAt)
            if (m_model[m_model[event].createdBy].start <= end)
                released = std::max(released, setAt);
        for (std::size_t held = after, last = firstFrom(released); held < last; ++held)
            m_earliestStart[held] = std::max(m_earliestStart[held], released);
    }
}

/// Dependencies always point to earlier commands, so one pass each way is enough.
void Ordering::propagate(const std::vector<Gate>& gates) {
    for (std::size_t i = m_knownOver.size(); i-- > 0;)
        for (const CommandId dependency : dependenciesOf(CommandId(i)))
            learn(dependency, m_knownOver[i]);
    if (gates.empty())
        return;

    for (const auto& [command, userEvent] : gates) {
        const auto set = m_userEventSetAt.find(userEvent);
        if (set == m_userEventSetAt.end())
            m_unsetGates.try_emplace(command, userEvent);
        Nanoseconds& start = m_earliestStart[command.index()];
        start = std::max(start, set == m_userEventSetAt.end() ? model::never : set->second);
    }
    for (const CommandId command : m_model.commands.ids()) {
        for (const CommandId dependency : dependenciesOf(command)) {
            m_earliestStart[command.index()] = std::max(earliestStart(command), earliestStart(dependency));
            if (earliestStart(dependency) == model::never)
                m_unsetGates.try_emplace(command, unsetGateOf(dependency));
        }
    }
}

std::span<const CommandId> Ordering::dependenciesOf(CommandId command) const {
    const std::size_t begin = command.index() == 0 ? 0 : m_dependenciesEnd[command.index() - 1];
    return std::span(m_dependencies).subspan(begin, m_dependenciesEnd[command.index()] - begin);
}

ObjectId Ordering::unsetGateOf(CommandId command) const {
    const auto gate = m_unsetGates.find(command);
    return gate == m_unsetGates.end() ? ObjectId() : gate->second;
}

ObjectId Ordering::unsetGateOf(ObjectId event) const {
    if (isUserEvent(m_model, event))
        return m_userEventSetAt.contains(event) ? ObjectId() : event;
    return unsetGateOf(commandOf(m_model, event));
}

bool Ordering::queuedBehind(CommandId earlier, CommandId later) const {
    return earlier < later && m_waitsForAll[later.index()] && m_model[earlier].queue == m_model[later].queue;
}

bool Ordering::ordered(CommandId earlier, CommandId later, CommandId follower) const {
    if (knownOverAt(earlier) <= earliestStart(later) || knownOverAt(later) <= earliestStart(earlier))
        return true;
    constexpr std::size_t maxSteps = 20'000;
    ++m_search;
    m_toVisit.assign(1, later);
    for (std::size_t steps = 0; !m_toVisit.empty();) {
        const CommandId command = m_toVisit.back();
        m_toVisit.pop_back();
        m_abandonedSearches += steps > maxSteps;
        if (steps > maxSteps || command == earlier || command == follower || queuedBehind(earlier, command) ||
            queuedBehind(follower, command))
            return true;
        for (const CommandId dependency : dependenciesOf(command)) {
            ++steps;
            if (dependency >= earlier && std::exchange(m_visitedIn[dependency.index()], m_search) != m_search)
                m_toVisit.push_back(dependency);
        }
    }
    return false;
}

} // namespace clscope::findings
