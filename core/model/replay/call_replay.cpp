#include "core/model/replay/call_replay.h"

#include "core/api/opencl.h"
#include "core/base/error.h"
#include "core/model/replay/command_buffers.h"
#include "core/model/replay/content_notes.h"
#include "core/model/replay/creation.h"
#include "core/model/replay/layer_notes.h"

namespace clscope::model {

using api::Function;
using api::ObjectKind;
using api::Role;

void CallReplay::enter(ThreadId threadId, Function function, StackId stack, session::Words words) {
    constexpr std::size_t deepestLane = 31;
    constexpr std::size_t maxCalls = 4'000'000'000;
    if (m_model.calls.size() >= maxCalls)
        throw Error("it has more than 4,000,000,000 calls");
    Thread& thread = m_model.threads[threadId];
    const std::size_t depth = thread.inProgress.size();
    // Filled in place: copying a row that was just put together field by field stalls the processor.
    static constexpr Call blank;
    const CallId id = m_model.calls.append(blank);
    Call& row = m_model.calls.back();
    row.start = m_model.end;
    row.stack = stack;
    row.thread = threadId;
    row.function = function;
    row.depth = std::min(depth, deepestLane) & deepestLane;
    thread.inProgress.push_back(id);
    if (depth <= deepestLane) {
        if (depth == thread.lanes.size())
            thread.lanes.emplace_back();
        thread.lanes[depth].append(id);
    }

    if (threadId.index() >= m_open.size())
        m_open.resize(threadId.index() + 1);
    if (depth == m_open[threadId.index()].size())
        m_open[threadId.index()].emplace_back();
    OpenCall& call = m_open[threadId.index()][depth];
    call.id = id;
    call.process = thread.process;
    const api::Signature& signature = row.signature();
    if (!m_resolver.repeat(call, signature, words)) {
        m_resolver.enter(call, signature, words);
        call.subject = subjectOf(call);
        call.blocking = signature.effect.role == Role::Wait || call.arguments.number(Meaning::Blocking) != 0;
    }
    row.subject = call.subject;
    row.blocking = call.blocking;
    ++m_model.callsByFunction[static_cast<std::size_t>(function)];
    m_model.callCount += signature.effect.role != Role::Callback;
    applyEntry(call);
}

ObjectId CallReplay::subjectOf(const OpenCall& call) const {
    const Arguments& arguments = call.arguments;
    const api::Signature& signature = arguments.signature();
    const Role role = signature.effect.role;
    if (const ObjectId kernel = signature.setsArgument() ? arguments.object(Meaning::Kernel) : ObjectId())
        return kernel;
    // The subject of a command is what it works on, not its queue. That of a free is the allocation, not its
    // context.
    const auto isSetting = [&](Meaning meaning) {
        if (role == Role::Enqueue || role == Role::Record)
            return meaning == Meaning::Queue || meaning == Meaning::Queues || meaning == Meaning::WaitList ||
                   (role == Role::Record && meaning == Meaning::CommandBuffer);
        return role == Role::Release && signature.effect.kind == ObjectKind::Svm &&
               meaning == Meaning::Context;
    };
    for (std::size_t i = 0; i < signature.count; ++i) {
        if (isSetting(signature.declared[i].meaning))
            continue;
        if (const ObjectId object = arguments.object(i))
            return object;
        if (const std::vector<ObjectId> objects = arguments.objects(i); !objects.empty())
            return objects.front();
    }
    return arguments.object(std::size_t{0});
}

void CallReplay::applyEntry(OpenCall& call) {
    const Call& row = m_model[call.id];
    const api::Effect& effect = row.signature().effect;
    const ObjectId subject = row.subject;
    const bool rightKind = subject && handleKind(m_model[subject].kind) == effect.kind;
    switch (effect.role) {
    case Role::Retain:
        if (rightKind)
            m_objects.retain(subject);
        break;
    case Role::Release:
        if (rightKind)
            m_objects.release(subject, call.id);
        break;
    case Role::Enqueue:
        m_commands.enter(call,
                         effect.command == api::CommandKind::Kernel ? m_kernels.launch(call) : LaunchId());
        break;
    case Role::Record:
        if (effect.command == api::CommandKind::Kernel)
            m_model.recordedLaunches[call.id] = m_kernels.launch(call);
        break;
    case Role::Build: addBuild(call, subject); break;
    case Role::Change:
        if (row.function == Function::clSetEventCallback)
            m_objects.hold(subject); // The callback may use its event, and may run before this call returns.
        else if (row.function == Function::untracedExtension)
            addUntracedFunction(m_model.processes[call.process],
                                {std::string(call.arguments.bytes(Meaning::Name)), 1, call.id});
        break;
    case Role::Callback:
        if (row.function == Function::contextErrorCallback)
            m_model.driverMessages.push_back(call.id);
        else if (row.function == Function::eventCallback &&
                 call.arguments.number(Meaning::ExecutionStatus) == CL_COMPLETE)
            m_commands.finishEvent(subject);
        else if (api::isDestructor(row.function))
            m_objects.destroy(subject);
        break;
    default: break;
    }
}

void CallReplay::leave(ThreadId threadId, Function function, StackId stack, session::Words words) {
    Thread& thread = m_model.threads[threadId];
    // An exception or a longjmp out of a callback leaves calls that never return.
    while (!thread.inProgress.empty() && m_model[thread.inProgress.back()].function != function) {
        m_resolver.store(m_open[threadId.index()][thread.inProgress.size() - 1]);
        thread.inProgress.pop_back();
    }
    if (thread.inProgress.empty())
        return;
    thread.inProgress.pop_back();
    OpenCall& call = m_open[threadId.index()][thread.inProgress.size()];
    Call& row = m_model.calls[call.id];
    const CallOutcome outcome(row.signature(), words);
    const Nanoseconds duration = m_model.end - row.start;
    row.duration = Span(duration);
    row.returned = true;
    row.status = static_cast<std::int16_t>(std::clamp(outcome.status, -32768, 32767));
    if (stack)
        row.stack = stack;
    m_model.timeByFunction[static_cast<std::size_t>(function)] += duration;
    m_model.blockedTime += row.blocking ? duration : 0;
    if (row.failed())
        m_model.failedCalls.insert(std::ranges::upper_bound(m_model.failedCalls, call.id), call.id);

    m_made.clear();
    applyReturn(call, outcome);
    m_resolver.leave(call, outcome, m_made);
    if (hasContents() && row.role() == Role::Enqueue && m_model[call.command].accepted) [[unlikely]]
        notePossibleWrites(m_model, call.command);
}

void CallReplay::applyReturn(OpenCall& call, const CallOutcome& outcome) {
    const Call& row = m_model[call.id];
    switch (row.role()) {
    case Role::Create:
        for (const std::uint64_t address : outcome.created(row.signature()))
            create(call, address);
        break;
    case Role::Record:
        if (!row.failed())
            addToCommandBuffer(m_model, m_objects, call);
        break;
    case Role::Enqueue:
        if (const ObjectId queue = m_model[call.command].queue; outcome.event != 0 && queue)
            m_made.push_back(m_objects.add(call.process, {.address = outcome.event,
                                                          .createdBy = call.id,
                                                          .context = m_model[queue].context,
                                                          .details = call.command.index(),
                                                          .kind = ObjectKind::Event}));
        m_commands.leave(call, outcome, m_made.empty() ? ObjectId() : m_made.front());
        break;
    case Role::Wait:
        if (!row.failed() && row.function == Function::clFinish)
            m_commands.finishQueue(row.subject, call.id);
        else if (!row.failed())
            for (const std::vector<ObjectId> events = call.arguments.waitList();
                 const ObjectId event : events)
                m_commands.finishEvent(event, events.size() == 1 ? row.start : never);
        break;
    case Role::Build:
        if (row.failed() && row.subject && m_model[row.subject].kind == ObjectKind::Program &&
            m_model[row.subject].details != ~0U)
            m_model.programs[m_model[row.subject].details].builds.back().failed = true;
        break;
    case Role::Change: applyChange(call); break;
    case Role::Query: applyQuery(call, outcome); break;
    case Role::Callback:
        if (row.function == Function::eventCallback && row.subject && m_model[row.subject].holders > 0)
            m_objects.letGo(row.subject);
        break;
    default: break;
    }
}

void CallReplay::create(OpenCall& call, std::uint64_t address) {
    const Object object = objectCreatedBy(m_model, call, address);
    const ObjectId previous = m_objects.find(call.process, address, object.kind);
    const bool isDefaultQueueAgain = object.kind == ObjectKind::Queue &&
                                     (object.flags & CL_QUEUE_ON_DEVICE_DEFAULT) && previous &&
                                     m_model[previous].references > 0;
    if (isDefaultQueueAgain)
        m_objects.retain(previous);
    const ObjectId id = isDefaultQueueAgain ? previous : m_objects.add(call.process, object);
    if (startsTouched(object) || m_model.isSkipping())
        m_objects.touch(id);

    Call& row = m_model.calls[call.id];
    const ObjectId original = call.arguments.object(Meaning::Original);
    if (object.kind == ObjectKind::Kernel && original)
        m_kernels.clone(original, id);
    if (object.kind == ObjectKind::CommandBuffer)
        beginCommandBuffer(m_model, m_objects, id, original);
    if (row.signature().builds()) {
        addBuild(call, id);
        repeatEarlyReferences(call, previous, id);
    }
    if (m_made.empty())
        row.subject = id;
    m_made.push_back(id);
}

/// A link's callback can get the program, and retain or release it, before the link has returned it.
void CallReplay::repeatEarlyReferences(const OpenCall& link, ObjectId early, ObjectId program) {
    if (link.arguments.isNull(Meaning::Callback) || !early)
        return;
    for (const CallId id : m_model.calls.ids() | std::views::drop(link.id.index() + 1)) {
        if (m_model[id].subject != early || m_model[early].origin == Origin::Created)
            continue;
        m_model.calls[id].subject = program;
        if (m_model[id].role() == Role::Retain)
            m_objects.retain(program);
        else if (m_model[id].role() == Role::Release)
            m_objects.release(program, id);
    }
}

void CallReplay::applyChange(const OpenCall& call) {
    const Call& row = m_model[call.id];
    if (row.failed()) {
        if (row.function == Function::clSetEventCallback)
            m_objects.letGo(row.subject);
    } else if (row.signature().setsArgument()) {
        m_kernels.setArgument(call);
    } else if (row.function == Function::clSetCommandQueueProperty && row.subject) {
        std::uint32_t& flags = m_model.objects[row.subject].flags;
        const auto changed = static_cast<std::uint32_t>(call.arguments.number(Meaning::Flags));
        flags = call.arguments.number(Meaning::Enable) ? flags | changed : flags & ~changed;
    } else if (row.function == Function::clSetKernelExecInfo &&
               call.arguments.number(Meaning::Query) == CL_KERNEL_EXEC_INFO_SVM_PTRS) {
        for (const std::uint64_t address : call.arguments.numbers(Meaning::Value)) {
            if (const ObjectId allocation = m_objects.findAllocation(call.process, address)) {
                m_objects.touch(allocation);
                m_model.objects[allocation].reachedUnseen = true;
            }
        }
    }
}

void CallReplay::applyQuery(const OpenCall& call, const CallOutcome& outcome) {
    const Call& row = m_model[call.id];
    const ObjectKind listed = row.signature()[Meaning::Found].kind;
    for (const std::uint64_t address : outcome.handles)
        m_made.push_back(m_objects.resolve(call.process, call.id, address, listed));
    if (row.function != Function::clGetEventInfo || row.failed())
        return;

    const std::string_view answer = session::WordReader(outcome.outputs).blob();
    const std::uint64_t query = call.arguments.number(Meaning::Query);
    if (query == CL_EVENT_COMMAND_EXECUTION_STATUS && answer.starts_with(std::string_view("\0\0\0\0", 4)))
        m_commands.finishEvent(row.subject);
    // Drivers keep a queue for as long as its events. Once the program has it from one, using it is no
    // mistake.
    if (const session::Words queue = session::wordsOf(answer);
        query == CL_EVENT_COMMAND_QUEUE && !queue.empty())
        if (const ObjectId known = m_objects.find(call.process, queue.front(), ObjectKind::Queue))
            if (m_model[known].destroyedAt != never)
                m_objects.add(call.process, {.address = queue.front(),
                                             .createdBy = call.id,
                                             .kind = ObjectKind::Queue,
                                             .origin = Origin::Unknown});
}

void CallReplay::addBuild(const OpenCall& call, ObjectId program) {
    if (program && m_model[program].kind == ObjectKind::Program && m_model[program].details != ~0U)
        m_model.programs[m_model[program].details].builds.push_back(
            {call.id, std::string(call.arguments.bytes(Meaning::Options)), {}, m_model[call.id].failed()});
}

void CallReplay::beginSkip() {
    m_commands.finishUntimed();
    for (; m_touchedBySkips < m_model.objects.size(); ++m_touchedBySkips)
        m_objects.touch(ObjectId(m_touchedBySkips));
}

void CallReplay::storeOpenCalls() {
    for (std::size_t thread = 0; thread < m_open.size(); ++thread)
        for (std::size_t depth = 0; depth < m_model[ThreadId(thread)].inProgress.size(); ++depth)
            if (!m_open[thread][depth].stored)
                m_resolver.store(m_open[thread][depth]);
}

void CallReplay::finish() {
    m_commands.fillLanes(true);
    for (std::size_t thread = 0; hasContents() && thread < m_open.size(); ++thread)
        for (std::size_t depth = 0; depth < m_model[ThreadId(thread)].inProgress.size(); ++depth)
            if (const OpenCall& call = m_open[thread][depth]; call.stored && call.command &&
                                                              m_model[call.command].call == call.id &&
                                                              !m_model[call.command].skipped)
                notePossibleWrites(m_model, call.command);
}

} // namespace clscope::model
