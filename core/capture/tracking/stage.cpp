#include "core/capture/chain.h"
#include "core/capture/connection.h"
#include "core/capture/tracking/commands.h"
#include "core/capture/tracking/pending_commands.h"
#include "core/capture/tracking/registry.h"

namespace clscope::capture {
namespace {

/// Runs a handler with what the later stages may want to know about the call.
template <void (*handle)(Invocation&, TrackedCall&)>
void withObjects(Invocation& call) {
    TrackedCall tracked(call);
    if (const std::vector<TrackedPointer> objects = lookUpObjects(call, tracked); !objects.empty())
        tracked.subject = objects.front();
    if (tracked.staleHandle != CL_SUCCESS && settings.sanitize)
        call.proceed();
    else
        handle(call, tracked);
}

void justProceed(Invocation& call, TrackedCall& /*tracked*/) {
    call.proceed();
}

void finishQueue(Invocation& call, TrackedCall& tracked) {
    closeSheetOf(tracked.subject);
    proceedWithWaitForQueue(call);
}

void flushQueue(Invocation& call, TrackedCall& tracked) {
    closeSheetOf(tracked.subject);
    call.proceed();
}

std::shared_ptr<KernelState> describeKernel(cl_kernel kernel) {
    auto state = std::make_shared<KernelState>();
    state->name = textAnswer(driver.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
    state->arguments.resize(valueAnswer<cl_uint>(driver.clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS));
    for (cl_uint i = 0; i < state->arguments.size() && driver.clGetKernelArgInfo; ++i) {
        const api::KernelParameter parameter = api::parameterAnswer(driver.clGetKernelArgInfo, kernel, i);
        const auto type = parameter.elementType();
        state->arguments[i] = {nullptr, parameter.kind() == api::KernelParameter::Kind::Value,
                               !parameter.isReadOnly(), std::uint8_t(type ? bytesOf(type->scalar) : 1)};
    }
    return state;
}

/// What the driver alone can tell about a new object, and what it takes over from its original.
void completeNewObject(Tracked& object, const TrackedPointer& original) {
    if (object.kind == ObjectKind::Kernel)
        object.kernel = describeKernel(fromWord<cl_kernel>(object.handle));
    else if (object.size == 0 && api::handleKind(object.kind) == ObjectKind::Buffer)
        object.size =
            valueAnswer<Word>(driver.clGetMemObjectInfo, fromWord<cl_mem>(object.handle), CL_MEM_SIZE);
    if (const auto image = fromWord<cl_mem>(object.handle); object.kind == ObjectKind::Image) {
        object.imageType = valueAnswer<cl_uint>(driver.clGetMemObjectInfo, image, CL_MEM_TYPE);
        object.pixelBytes = valueAnswer<Word>(driver.clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE);
    }
    if (object.kind == ObjectKind::CommandBuffer)
        object.commands = std::make_shared<CommandBufferState>();

    const std::lock_guard lock(registry().mutex);
    if (original && original->kernel)
        *object.kernel = *original->kernel;
    if (original && original->commands) {
        *object.commands = *original->commands;
        for (const TrackedPointer& used : object.commands->work.used)
            ++used->holders;
    }
}

/// A command buffer keeps its queues.
void addQueues(const Invocation& call, CommandBufferState& commands) {
    commands.queues.clear();
    for (const Word handle : call.numbers(Meaning::Queues)) {
        commands.queues.push_back(fromWord<cl_command_queue>(handle));
        if (const TrackedPointer queue = registry().find(handle, ObjectKind::Queue))
            registry().hold(commands.work.used.emplace_back(queue));
    }
}

void createObject(Invocation& call, TrackedCall& tracked) {
    const api::Creation creation = api::creationOf(call);
    const TrackedPointer original = registry().objectOf(call, Meaning::Original);
    const TrackedPointer parent = original ? original->parent : registry().objectOf(call, creation.parent);
    TrackedPointer context = registry().objectOf(call, Meaning::Context);
    if (!context && tracked.subject)
        context = tracked.subject->context;
    const bool inherits = parent && api::isMemory(creation.kind);
    tracked.subject = std::make_shared<Tracked>(
        Tracked{.kind = creation.kind,
                .createdBy = call.function,
                .context = context,
                .parent = parent,
                .size = creation.size,
                .flags = inherits ? api::withInheritedFlags(creation.flags, parent->flags) : creation.flags,
                .origin = creation.origin,
                .hostPointer = creation.hostPointer});
    call.proceed();

    // Sub-devices are left to the driver, and a queue on the device is the same one each time it is made.
    // A link that fails may still return a program, for its log.
    if (creation.kind == ObjectKind::Device || (!call.succeeded() && !call.signature().builds()) ||
        (creation.kind == ObjectKind::Queue && (creation.flags & CL_QUEUE_ON_DEVICE)))
        return;
    const api::Sizes handles = call.handlesReturned();
    for (const Word handle : handles) {
        const auto object =
            handles.size() == 1 ? tracked.subject : std::make_shared<Tracked>(*tracked.subject);
        object->handle = handle;
        completeNewObject(*object, original);
        if (object->commands)
            addQueues(call, *object->commands);
        registry().add(object);
    }
}

void retainObject(Invocation& call, TrackedCall& tracked) {
    call.proceed();
    if (const std::lock_guard lock(registry().mutex); tracked.subject && call.succeeded())
        ++tracked.subject->references;
}

/// The reference is given up before the driver sees the call, since the address is free from that moment.
void releaseObject(Invocation& call, TrackedCall& tracked) {
    if (call.has(Meaning::Memory)) {
        tracked.subject = registry().objectOf(call, Meaning::Memory);
        if (tracked.subject && tracked.subject->handle != call.number(Meaning::Memory))
            tracked.subject = nullptr;
    }
    const TrackedPointer object = tracked.subject;
    if (const std::lock_guard lock(registry().mutex); object) {
        ++object->holders;
        if (object->references == 0)
            tracked.staleHandle = api::traitsOf(object->kind).invalidHandle;
        else
            --object->references;
    }
    if (object && object->kind == ObjectKind::Queue && !registry().isHeld(object))
        closeSheetOf(object);
    call.proceed();
    registry().letGo(object);
}

TrackedPointer argumentObject(const Invocation& call, const KernelArgument& argument) {
    if (call.signature()[Meaning::ArgumentValue].type != api::Type::KernelArgument)
        return registry().objectOf(call, Meaning::ArgumentValue);
    if (call.number(Meaning::ArgumentSize) != sizeof(Word) || argument.isPlainValue)
        return nullptr;
    const auto handle = api::valueIn<Word>(call.bytes(Meaning::ArgumentValue));
    TrackedPointer memory = registry().find(handle, ObjectKind::Buffer);
    if (memory && !registry().isDead(memory))
        return memory;
    const TrackedPointer sampler = registry().find(handle, ObjectKind::Sampler);
    return sampler ? sampler : memory;
}

void trackArgument(Invocation& call, TrackedCall& tracked) {
    const TrackedPointer kernel = tracked.subject;
    const Word index = call.number(Meaning::ArgumentIndex);
    if (!kernel || !kernel->kernel || index >= kernel->kernel->arguments.size())
        return call.proceed();
    TrackedPointer object = argumentObject(call, kernel->kernel->arguments[index]);
    if (object && registry().isDead(object))
        tracked.staleHandle = api::traitsOf(object->kind).invalidHandle;
    call.proceed();
    if (const std::lock_guard lock(registry().mutex); call.succeeded())
        kernel->kernel->arguments[index].object.swap(object);
}

/// The driver keeps an event for its callback, which may run before this call returns.
void holdEventForCallback(Invocation& call, TrackedCall& tracked) {
    registry().hold(tracked.subject);
    call.proceed();
    if (!call.succeeded())
        registry().letGo(tracked.subject);
}

void trackCallback(Invocation& call) {
    ++sharedMemoryEpoch();
    TrackedCall tracked(call);
    tracked.subject = registry().objectOf(call, std::size_t{0});
    // A link's callback can get its program before the link has returned it, at the address of an earlier
    // one.
    if (call.function == Function::buildCallback && registry().isDead(tracked.subject))
        registry().forget(tracked.subject);
    call.proceed();
    if (call.function == Function::eventCallback)
        registry().letGo(tracked.subject);
}

void queryObject(Invocation& call, TrackedCall& tracked) {
    const TrackedPointer& object = tracked.subject;
    if (object && call.asks(api::traitsOf(object->kind).referenceCountQuery) && registry().isHeld(object))
        pollEvents();
    call.proceed();
    if (!object)
        return;
    if (const auto count = call.answered<cl_uint>(CL_EVENT_REFERENCE_COUNT);
        count && !object->ownReference.expired())
        --*count;
    // Drivers keep a queue for as long as its events. Once the program has it from one, using it is no
    // mistake.
    if (call.answered<Word>(CL_EVENT_COMMAND_QUEUE) && registry().isDead(object->queue))
        registry().forget(object->queue);
}

void noteUntracedCall(Invocation& call) {
    registry().noteUntraced(call.bytes(Meaning::Name));
    call.proceed();
}

} // namespace

Handler trackingStage(Function function) {
    if (!settings.sanitize && settings.captureNth == 0 && !settings.contents && !settings.profileKernels)
        return nullptr;
    if (function == Function::untracedExtension)
        return noteUntracedCall;
    if (function == Function::clFinish)
        return withObjects<finishQueue>;
    if (function == Function::clFlush)
        return withObjects<flushQueue>;
    if (function == Function::clSetEventCallback)
        return withObjects<holdEventForCallback>;
    const api::Signature& signature = api::signature(function);
    switch (signature.effect.role) {
    case Role::Create: return withObjects<createObject>;
    case Role::Retain: return withObjects<retainObject>;
    case Role::Release: return withObjects<releaseObject>;
    case Role::Query: return withObjects<queryObject>;
    case Role::Enqueue: return enqueueCommand;
    case Role::Record: return recordInCommandBuffer;
    case Role::Callback: return trackCallback;
    default: return signature.setsArgument() ? withObjects<trackArgument> : withObjects<justProceed>;
    }
}

} // namespace clscope::capture
