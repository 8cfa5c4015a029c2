#include "core/capture/sanitizer/sanitizer.h"

#include "core/api/kernel_types.h"
#include "core/api/names.h"
#include "core/capture/call_records.h"
#include "core/capture/queries.h"
#include "core/capture/sanitizer/commands.h"
#include "core/capture/sanitizer/guards.h"
#include "core/capture/sanitizer/host_memory.h"

#include <algorithm>

namespace clscope::capture::sanitizer {
namespace {

using api::Role;

std::atomic<bool> checksOn = true;

cl_int errorForInvalid(ObjectKind kind) {
    switch (api::handleKind(kind)) {
    case ObjectKind::Device: return CL_INVALID_DEVICE;
    case ObjectKind::Context: return CL_INVALID_CONTEXT;
    case ObjectKind::Queue: return CL_INVALID_COMMAND_QUEUE;
    case ObjectKind::Buffer: return CL_INVALID_MEM_OBJECT;
    case ObjectKind::Sampler: return CL_INVALID_SAMPLER;
    case ObjectKind::Program: return CL_INVALID_PROGRAM;
    case ObjectKind::Kernel: return CL_INVALID_KERNEL;
    case ObjectKind::Event: return CL_INVALID_EVENT;
    default: return CL_INVALID_VALUE;
    }
}

/// The specification's answer to a call that names a destroyed object; CL_SUCCESS if it names none.
cl_int checkHandles(const Invocation& call) {
    for (std::size_t i = 0; i < call.signature.count; ++i)
        for (const TrackedPointer& object : registry().objectsOf(call, i))
            if (registry().isDead(object))
                return call.signature.declared[i].name == "event_wait_list" ? CL_INVALID_EVENT_WAIT_LIST
                                                                            : errorForInvalid(object->kind);
    return CL_SUCCESS;
}

void describeKernel(Tracked& tracked) {
    const auto kernel = fromWord<cl_kernel>(tracked.handle);
    tracked.kernelName = askText(driver.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
    tracked.arguments.resize(ask<cl_uint>(driver.clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS));
    for (cl_uint i = 0; i < tracked.arguments.size(); ++i) {
        const auto space =
            ask<cl_uint>(driver.clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
        const auto qualifiers = ask<Word>(driver.clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_TYPE_QUALIFIER);
        std::string type = askText(driver.clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_TYPE_NAME);
        KernelArgument& argument = tracked.arguments[i];
        argument.isPlainValue =
            space == CL_KERNEL_ARG_ADDRESS_PRIVATE && type != "sampler_t" && !type.starts_with("image");
        argument.writable =
            space != CL_KERNEL_ARG_ADDRESS_CONSTANT && !(qualifiers & CL_KERNEL_ARG_TYPE_CONST);
        type.resize(std::min(type.size(), type.find_first_of("*0123456789")));
        argument.elementBytes = std::max<Word>(api::sizeOfType(type), 1);
    }
}

/// What is known of a new object before the driver has made it.
Tracked sketchOf(const Invocation& call) {
    Tracked object{.kind = call.signature.effect.kind};
    const std::vector<TrackedPointer> first = registry().objectsOf(call, 0);
    if (!first.empty() && first.front()->kind == ObjectKind::Context)
        object.context = first.front();
    else if (!first.empty())
        object.parent = call.function == Function::clCloneKernel ? first.front()->parent : first.front();
    if (const std::size_t index = call.signature.find("image_desc"); index != api::Signature::absent)
        for (const TrackedPointer& buffer : registry().objectsOf(call, index))
            object.parent = buffer;
    if (object.parent && !object.context)
        object.context = object.parent->context;
    object.flags = call.get("flags");
    object.size = call.get("size");
    object.hostPointer = object.flags & CL_MEM_USE_HOST_PTR ? call.get("host_ptr") : 0;
    if (const auto region = call.get<const cl_buffer_region*>("buffer_create_info")) {
        object.origin = region->origin;
        object.size = region->size;
    }
    return object;
}

void create(Invocation& call) {
    Tracked object = sketchOf(call);
    api::isMemory(object.kind) ? createMemory(call, object) : call.callDriver();
    // Sub-devices and Intel's unified memory are left to the driver.
    if (object.kind == ObjectKind::Device ||
        (object.kind == ObjectKind::Svm && (call.function != Function::clSVMAlloc || !object.context)))
        return;
    const bool makesSeveral = call.function == Function::clCreateKernelsInProgram && call.succeeded();
    for (const Word handle :
         makesSeveral ? handlesReturned(call, 2) : std::span(&call.result, call.result != 0)) {
        object.handle = handle;
        if (object.kind == ObjectKind::Kernel)
            describeKernel(object);
        else if (object.kind == ObjectKind::Queue)
            object.flags = ask<Word>(driver.clGetCommandQueueInfo, fromWord<cl_command_queue>(handle),
                                     CL_QUEUE_PROPERTIES);
        else if (object.size == 0 && api::handleKind(object.kind) == ObjectKind::Buffer)
            object.size = ask<Word>(driver.clGetMemObjectInfo, fromWord<cl_mem>(handle), CL_MEM_SIZE);
        if (const TrackedPointer original = registry().find(call.get("source_kernel"), ObjectKind::Kernel)) {
            const std::lock_guard lock(registry().mutex);
            object.arguments = original->arguments;
        }
        if (object.kind != ObjectKind::Queue ||
            !(object.flags & CL_QUEUE_ON_DEVICE)) // Made again, it is the same.
            registry().add(std::make_shared<Tracked>(object));
    }
}

void release(Invocation& call) {
    const ObjectKind kind = call.signature.effect.kind;
    const Word handle = call.get(call.signature.count - 1);
    const TrackedPointer object = registry().find(handle, kind);
    if (!object || object->handle != handle)
        return call.callDriver();
    if (kind == ObjectKind::Queue) // Releasing a queue flushes it.
        driver.clFlush(fromWord<cl_command_queue>(handle));
    if (!registry().release(object))
        settings.sanitize ? call.conclude(errorForInvalid(kind)) : call.callDriver();
}

/// The driver frees the allocations later, by the addresses that it gave out.
void enqueueFree(Invocation& call) {
    const std::size_t index = call.signature.find("svm_pointers");
    const std::span<const Word> given = arrayOf(call, index);
    if (given.empty() || call.get("pfn_free_func") != 0)
        return enqueue(call, false);
    std::vector<Word> addresses(given.begin(), given.end());
    for (Word& address : addresses) {
        if (const TrackedPointer allocation = registry().find(address, ObjectKind::Svm)) {
            address -= allocation->rearGuard != 0 ? frontGuard : 0;
            registry().forget(allocation);
            registry().returnGuard(allocation->rearGuard);
            registry().letGo(allocation->context);
        }
    }
    call.set(index, addresses.data());
    enqueue(call, false);
    call.set(index, given.data());
}

void setArgument(Invocation& call) {
    const TrackedPointer kernel = registry().find(call.get(0), ObjectKind::Kernel);
    const Word index = call.get(1);
    if (!kernel || index >= kernel->arguments.size())
        return call.callDriver();
    TrackedPointer object;
    if (call.function != Function::clSetKernelArg) {
        object = registry().find(call.get(2), ObjectKind::Svm);
    } else if (call.get(2) == sizeof(Word) && call.get(3) != 0 && !kernel->arguments[index].isPlainValue) {
        Word handle = 0;
        std::memcpy(&handle, call.get<const void*>(3), sizeof handle);
        for (const ObjectKind kind : {ObjectKind::Buffer, ObjectKind::Sampler})
            if (const TrackedPointer found = registry().find(handle, kind);
                found && (!object || registry().isDead(object)))
                object = found;
    }
    if (registry().isDead(object))
        return call.conclude(errorForInvalid(object->kind));
    call.callDriver();
    if (const std::lock_guard lock(registry().mutex); call.succeeded())
        kernel->arguments[index].object = object;
}

void setCallback(Invocation& call, const TrackedPointer& object) {
    if (call.function == Function::clSetEventCallback) {
        registry().hold(object);
    } else if (object) {
        std::unique_lock lock(registry().mutex);
        object->hasDestructorCallback = true;
        lock.unlock();
        registry().evictAround(object);
    }
    call.callDriver();
    if (call.function == Function::clSetEventCallback && !call.succeeded())
        registry().letGo(object);
}

void query(Invocation& call, const TrackedPointer& object) {
    constexpr std::array counts{CL_CONTEXT_REFERENCE_COUNT, CL_QUEUE_REFERENCE_COUNT,
                                CL_MEM_REFERENCE_COUNT,     CL_PROGRAM_REFERENCE_COUNT,
                                CL_KERNEL_REFERENCE_COUNT,  CL_EVENT_REFERENCE_COUNT,
                                CL_SAMPLER_REFERENCE_COUNT};
    // Of an object that the program does not hold, the layer's references may be all that keeps it for the
    // query.
    if (registry().isHeld(object) &&
        std::ranges::any_of(counts, [&call](cl_uint count) { return call.asks(count); })) {
        pollFlights(false);
        registry().evictAround(object);
    }
    call.callDriver();
    if (!object)
        return;
    if (api::isMemory(object->kind))
        disguiseMemory(call, *object);
    if (const auto count = call.answered<cl_uint>(CL_EVENT_REFERENCE_COUNT);
        count && !object->ownReference.expired())
        --*count;
    // Drivers keep a queue for as long as its events. Once the program has it from one, using it is no
    // mistake.
    if (call.answered<Word>(CL_EVENT_COMMAND_QUEUE) && registry().isDead(object->queue))
        registry().forget(object->queue);
}

void perform(Invocation& call) {
    const std::vector<TrackedPointer> first = registry().objectsOf(call, 0);
    const TrackedPointer subject = first.empty() ? nullptr : first.front();
    switch (call.role()) {
    case Role::Create: return create(call);
    case Role::Retain: return subject ? registry().retain(call, subject) : call.callDriver();
    case Role::Release: return release(call);
    case Role::Query: return query(call, subject);
    case Role::Enqueue:
        return call.function == Function::clEnqueueSVMFree ? enqueueFree(call)
                                                           : enqueue(call, settings.sanitize && checksOn);
    case Role::Build:
        pollFlights(false);
        registry().evictAround(subject); // A program with kernels can't be built again.
        return call.callDriver();
    default:
        if (call.signature.name.starts_with("clSetKernelArg"))
            return setArgument(call);
        return call.signature.name.ends_with("Callback") ? setCallback(call, subject) : call.callDriver();
    }
}

/// Whether the program may learn from this call that a command has ended.
bool mayReveal(const Invocation& call) {
    return call.blocks() || call.function == Function::clGetEventProfilingInfo ||
           (call.function == Function::clGetEventInfo && call.asks(CL_EVENT_COMMAND_EXECUTION_STATUS));
}

} // namespace

void proceed(Invocation& call) {
    if (const cl_int error = checkHandles(call))
        return call.conclude(error);
    const bool reveals = mayReveal(call);
    if (reveals)
        checkHostMemory();
    perform(call);
    if (reveals) {
        forgetFinishedWrites();
        pollFlights(ThreadLog::current().callbackDepth == 0);
    }
}

bool refuses(cl_program program) {
    return settings.sanitize && registry().isDead(registry().find(toWord(program), ObjectKind::Program));
}

void enterCallback() {
    forgetFinishedWrites();
    spoilComparisonsOfHostMemory();
}

void leaveCallback(Function callback, Word subject) {
    if (callback == Function::eventCallback)
        registry().letGo(registry().find(subject, ObjectKind::Event));
}

void expectUnseenObjects(std::string_view extension) {
    registry().expectUnseen(extension);
}

void setChecks(int enabled) {
    checksOn = enabled != 0;
}

} // namespace clscope::capture::sanitizer
