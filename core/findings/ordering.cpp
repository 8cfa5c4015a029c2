#include "core/findings/ordering.h"

#include "core/api/opencl.h"
#include "core/findings/wording.h"
#include "core/model/arguments.h"
#include "core/model/details.h"

#include <cstring>
#include <utility>

namespace clscope::findings {

struct Ordering::Queue {
    CommandId barrier;           ///< What every later command waits for.
    std::vector<CommandId> open; ///< The commands that no later one of the queue is known to wait for.
    std::size_t finished = 0;    ///< How many of `open` a clFinish has covered,
    Nanoseconds finishedAt = 0;  ///< and when that returned.
};

Ordering::Ordering(const Model& model)
    : m_model(model), m_waitsForAll(model.commands.size()), m_knownOver(model.commands.size(), model::never),
      m_earliestStart(model.commands.size()), m_visitedIn(model.commands.size()) {
    std::unordered_map<ObjectId, Queue> queues;
    std::vector<Gate> gates;
    m_dependenciesEnd.reserve(model.commands.size());
    for (const CallId id : model.calls.ids()) {
        const CommandId next(m_dependenciesEnd.size());
        if (next.index() < model.commands.size() && model[next].call == id) {
            if (model[next].queue && (model[next].accepted || !model[id].returned))
                enqueue(next, queues[model[next].queue], gates);
            m_dependenciesEnd.push_back(m_dependencies.size());
        } else if (model[id].function == Function::clFinish) {
            finish(id, queues[model[id].subject]);
        } else {
            observe(id);
        }
    }
    propagate(gates);
}

void Ordering::enqueue(CommandId id, Queue& queue, std::vector<Gate>& gates) {
    const model::Command& command = m_model[id];
    const model::Call& call = m_model[command.call];
    const std::vector<ObjectId> waitList = model::Arguments(m_model, command.call).waitList();
    const bool inOrder = (m_model[command.queue].flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
    const bool barrier = command.kind == api::CommandKind::Barrier;

    m_waitsForAll[id.index()] =
        inOrder || (waitList.empty() && (barrier || command.kind == api::CommandKind::Marker));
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
    const bool succeeded = call.returned && !call.failed();
    switch (call.function) {
    case Function::clWaitForEvents:
        if (call.returned)
            for (const ObjectId event : model::Arguments(m_model, id).waitList())
                learn(commandOf(m_model, event), m_model.endOf(id));
        break;
    case Function::clGetEventInfo: {
        const model::Arguments arguments(m_model, id);
        const std::string_view answer = arguments.bytes("param_value");
        cl_int status = CL_QUEUED;
        if (arguments.number("param_name") == CL_EVENT_COMMAND_EXECUTION_STATUS &&
            answer.size() >= sizeof status)
            std::memcpy(&status, answer.data(), sizeof status);
        if (status <= CL_COMPLETE)
            learn(commandOf(m_model, call.subject), m_model.endOf(id));
        break;
    }
    case Function::clGetEventProfilingInfo: // It only succeeds once the command is complete.
        if (succeeded)
            learn(commandOf(m_model, call.subject), m_model.endOf(id));
        break;
    case Function::eventCallback:
        if (static_cast<cl_int>(model::Arguments(m_model, id).number("event_command_status")) <= CL_COMPLETE)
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
