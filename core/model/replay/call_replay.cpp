#include "core/model/replay/call_replay.h"

#include "core/api/opencl.h"
#include "core/base/error.h"
#include "core/model/replay/creation.h"

namespace clscope::model {

using api::Function;
using api::ObjectKind;
using api::Role;

void CallReplay::enter(ThreadId threadId, Function function, StackId stack, session::Words words) {
    constexpr std::size_t deepestLane = 63;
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
    row.depth = std::min(depth, deepestLane) & 63;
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
        call.blocking = signature.effect.role == Role::Wait || call.arguments.number(signature.blocking) != 0;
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
    // A command is about what comes after its queue, and freeing about what comes after its context.
    const bool skipsFirst =
        signature.effect.role == Role::Enqueue ||
        (signature.effect.role == Role::Release && signature.effect.kind == ObjectKind::Svm);
    for (std::size_t i = skipsFirst ? 1 : 0; i < signature.count; ++i) {
        if (const ObjectId object = arguments.object(i))
            return object;
        if (i != signature.waitList || signature.effect.role == Role::Wait)
            if (const std::vector<ObjectId> objects = arguments.objects(i); !objects.empty())
                return objects.front();
    }
    return arguments.object(0);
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
    case Role::Build: addBuild(call, subject); break;
    case Role::Change:
        if (row.function == Function::clSetEventCallback)
            m_objects.hold(subject); // The callback may use its event, and may run before this call returns.
        break;
    case Role::Callback:
        if (row.function == Function::contextErrorCallback)
            m_model.driverMessages.push_back(call.id);
        else if (row.function == Function::eventCallback && call.arguments.number(1) == CL_COMPLETE)
            m_commands.finishEvent(subject);
        else if (row.function == Function::memoryDestructorCallback ||
                 row.function == Function::contextDestructorCallback ||
                 row.function == Function::programReleaseCallback)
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
    const Outcome outcome(row.signature(), words);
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
}

void CallReplay::applyReturn(OpenCall& call, const Outcome& outcome) {
    const Call& row = m_model[call.id];
    switch (row.role()) {
    case Role::Create:
        // A link that fails still returns its program, for the log.
        for (const std::uint64_t address :
             outcome.result != 0 ? std::span(&outcome.result, 1) : outcome.handles)
            create(call, address);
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
            for (const ObjectId event : call.arguments.waitList())
                m_commands.finishEvent(event);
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
    if (startsTouched(object))
        m_objects.touch(id);

    Call& row = m_model.calls[call.id];
    if (row.function == Function::clCloneKernel)
        m_kernels.clone(call.arguments.object(0), id);
    if (row.function == Function::clLinkProgram)
        addBuild(call, id);
    if (m_made.empty())
        row.subject = id;
    m_made.push_back(id);
}

void CallReplay::applyChange(const OpenCall& call) {
    const Call& row = m_model[call.id];
    if (row.failed()) {
        if (row.function == Function::clSetEventCallback)
            m_objects.letGo(row.subject);
    } else if (row.function == Function::clSetKernelArg ||
               row.function == Function::clSetKernelArgSVMPointer ||
               row.function == Function::clSetKernelArgMemPointerINTEL) {
        m_kernels.setArgument(call);
    } else if (row.function == Function::clSetCommandQueueProperty && row.subject) {
        std::uint32_t& flags = m_model.objects[row.subject].flags;
        const auto changed = static_cast<std::uint32_t>(call.arguments.number("properties"));
        flags = call.arguments.number("enable") ? flags | changed : flags & ~changed;
    } else if (row.function == Function::clSetKernelExecInfo &&
               call.arguments.number("param_name") == CL_KERNEL_EXEC_INFO_SVM_PTRS) {
        for (const std::uint64_t address : call.arguments.numbers("param_value"))
            m_objects.touch(m_objects.findAllocation(call.process, address));
    }
}

void CallReplay::applyQuery(const OpenCall& call, const Outcome& outcome) {
    const Call& row = m_model[call.id];
    const ObjectKind listed =
        row.function == Function::clGetPlatformIDs ? ObjectKind::Platform : ObjectKind::Device;
    for (const std::uint64_t address : outcome.handles)
        m_made.push_back(m_objects.resolve(call.process, call.id, address, listed));
    if (row.function != Function::clGetEventInfo || row.failed())
        return;

    const std::string_view answer = session::WordReader(outcome.outputs).blob();
    const std::uint64_t query = call.arguments.number(1);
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
            {call.id, std::string(call.arguments.bytes("options")), {}, m_model[call.id].failed()});
}

void CallReplay::storeOpenCalls() {
    for (std::size_t thread = 0; thread < m_open.size(); ++thread)
        for (std::size_t depth = 0; depth < m_model[ThreadId(thread)].inProgress.size(); ++depth)
            if (!m_open[thread][depth].stored)
                m_resolver.store(m_open[thread][depth]);
}

} // namespace clscope::model
