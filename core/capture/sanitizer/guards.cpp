#include "core/capture/sanitizer/guards.h"

#include "core/capture/spare_memory.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <utility>

namespace clscope::capture {
namespace {

constexpr cl_mem_flags hostAccess = api::hostAccessFlags, hostMemory = api::hostMemoryFlags;

std::atomic<Word> guardBytes = 0, guardedObjects = 0;

/// The part of an object whose parent the driver does not know of, and so would not keep.
struct HiddenParent {
    explicit HiddenParent(cl_mem parent) : held(parent) { driver.clRetainMemObject(parent); }

    const Owned<cl_mem> held;
};

bool hasOnlyProcessors(cl_context context) {
    return std::ranges::all_of(listAnswer<cl_device_id>(driver.clGetContextInfo, context, CL_CONTEXT_DEVICES),
                               [](cl_device_id device) {
                                   return valueAnswer<cl_device_type>(driver.clGetDeviceInfo, device,
                                                                      CL_DEVICE_TYPE) &
                                          CL_DEVICE_TYPE_CPU;
                               });
}

/// Room for the usual mistakes: a size in elements where bytes were meant, or twice too small.
GuardSizes guardsFor(cl_context context, Word size, Word alignment = 0) {
    Word largest = ~Word{0}, deviceBytes = ~Word{0};
    for (cl_device_id device :
         listAnswer<cl_device_id>(driver.clGetContextInfo, context, CL_CONTEXT_DEVICES)) {
        alignment = std::max<Word>(
            alignment,
            valueAnswer<cl_uint>(driver.clGetDeviceInfo, device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8);
        largest = std::min(largest,
                           valueAnswer<Word>(driver.clGetDeviceInfo, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE));
        deviceBytes = std::min(deviceBytes,
                               valueAnswer<Word>(driver.clGetDeviceInfo, device, CL_DEVICE_GLOBAL_MEM_SIZE));
    }
    constexpr Word margin = 64 << 10, usualLeast = 16 << 10, manyObjects = 1024, leastOfMany = 128;
    if (size == 0 || size > largest || largest - size < margin || alignment > usualFrontGuard)
        return {};
    // With thousands of small objects, guards of the usual size would be most of the program's memory.
    if (guardedObjects >= manyObjects && size < usualLeast)
        return {std::max(std::bit_ceil(alignment), leastOfMany), std::max(size, leastOfMany)};
    const Word wanted = std::max(std::min<Word>(3 * size, 16 << 20), std::min<Word>(size, 256 << 20));
    const Word fitting = std::min(wanted, largest - size - usualFrontGuard);
    const bool hasRoom = guardBytes + fitting <= deviceBytes / 32 && fitting <= spareMemory() / 4;
    return {usualFrontGuard, hasRoom ? std::max(fitting, usualLeast) : usualLeast};
}

cl_mem subBufferOf(cl_mem parent, cl_mem_flags flags, Word origin, Word size, cl_int* status) {
    const cl_buffer_region region{origin, size};
    return driver.clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region, status);
}

/// False when it can't be done, and then the driver gets the call as it was, to accept or refuse.
bool createGuardedBuffer(Invocation& call, Tracked& buffer) {
    const auto contents = call.get<const void*>(Meaning::HostData);
    if (std::popcount(buffer.flags & hostAccess) > 1 || api::creationOf(call).reachedUnseen ||
        (contents != nullptr) != ((buffer.flags & CL_MEM_COPY_HOST_PTR) != 0))
        return false;
    const auto [frontGuard, rearGuard] = guardsFor(call.get<cl_context>(Meaning::Context), buffer.size);
    const Word total = frontGuard + buffer.size + rearGuard;
    const std::unique_ptr<char, void (*)(void*)> initial(
        static_cast<char*>(contents && rearGuard != 0 ? std::calloc(total, 1) : nullptr), std::free);
    if (rearGuard == 0 ||
        (contents && !(initial && copyWithoutFault(initial.get() + frontGuard, contents, buffer.size))))
        return false;

    // The layer reads the guards through the padded buffer, so only the program's own has the host's limits.
    const Substitution flags(call, Meaning::Flags, buffer.flags & ~hostAccess);
    const Substitution size(call, Meaning::Size, total);
    const Substitution data(call, Meaning::HostData, initial.get());
    call.proceed();
    if (!call.succeeded())
        return false;
    const auto guards =
        std::make_shared<Guards>(GuardSizes{frontGuard, rearGuard}, fromWord<cl_mem>(call.result));
    call.result = toWord(
        subBufferOf(guards->padded.get(), buffer.flags & ~hostMemory, frontGuard, buffer.size, nullptr));
    if (call.result == 0)
        return false;
    guards->needsPlacing = !hasOnlyProcessors(call.get<cl_context>(Meaning::Context));
    buffer.placed = {guards->padded.get(), frontGuard};
    buffer.parts.set(guards);
    return true;
}

bool createGuardedAllocation(Invocation& call, Tracked& allocation) {
    const auto [frontGuard, rearGuard] =
        guardsFor(call.get<cl_context>(Meaning::Context), allocation.size, call.number(Meaning::Alignment));
    if (rearGuard == 0)
        return false;
    const Substitution size(call, Meaning::Size, frontGuard + allocation.size + rearGuard);
    call.proceed();
    if (call.result == 0)
        return false;
    call.result += frontGuard;
    allocation.parts.set(std::make_shared<Guards>(GuardSizes{frontGuard, rearGuard}, nullptr));
    return true;
}

/// A sub-buffer can't have sub-buffers, so the program's come from the padded buffer too.
void createSubBuffer(Invocation& call, const Tracked& parent) {
    const auto region = call.get<const cl_buffer_region*>(Meaning::Part);
    const auto given = call.get<cl_mem_flags>(Meaning::Flags);
    const cl_mem_flags inherited = parent.flags & hostAccess;
    const bool widensHostAccess =
        inherited != 0 && (given & hostAccess & ~(inherited | CL_MEM_HOST_NO_ACCESS)) != 0;
    if (!region || call.get<cl_uint>(Meaning::PartType) != CL_BUFFER_CREATE_TYPE_REGION || widensHostAccess ||
        region->origin > parent.size || region->size > parent.size - region->origin)
        return call.conclude(CL_INVALID_VALUE);
    cl_int status = CL_SUCCESS;
    call.result = toWord(subBufferOf(parent.placed.buffer, given | (given & hostAccess ? 0 : inherited),
                                     parent.placed.offset + region->origin, region->size, &status));
    call.conclude(status);
}

} // namespace

Guards::Guards(GuardSizes sizes, cl_mem larger) : GuardSizes(sizes), padded(larger) {
    guardBytes += rear;
    countOwnMemory(static_cast<std::int64_t>(rear));
    ++guardedObjects;
}

Guards::~Guards() {
    guardBytes -= rear;
    countOwnMemory(-static_cast<std::int64_t>(rear));
    --guardedObjects;
}

GuardSizes guardsOf(const Tracked& object) {
    const auto guards = object.parts.find<Guards>();
    return guards ? GuardSizes{guards->front, guards->rear} : GuardSizes();
}

void createGuarded(Invocation& call) {
    Tracked& object = *call.tracked->subject;
    const bool overGuarded = object.parent && object.parent->placed.buffer;
    if (object.context && object.kind == ObjectKind::Buffer && call.has(Meaning::Size) &&
        createGuardedBuffer(call, object))
        return;
    if (object.context && call.function == Function::clSVMAlloc && createGuardedAllocation(call, object))
        return;
    bool hidesParent = false;
    if (overGuarded && call.has(Meaning::Part)) {
        createSubBuffer(call, *object.parent);
        hidesParent = call.succeeded();
    } else if (overGuarded && object.context && object.kind == ObjectKind::Image) {
        hidesParent = createImageOverGuarded(call, object);
    } else {
        call.proceed();
    }
    if (hidesParent)
        object.parts.made<HiddenParent>(fromWord<cl_mem>(object.parent->handle));
}

void disguiseMemory(const Invocation& call, const Tracked& object) {
    const bool isPadded = object.placed.buffer != nullptr;
    if (!isPadded && !object.parts.find<HiddenParent>())
        return;
    const Tracked& guarded = isPadded ? object : *object.parent;
    for (const cl_uint query : {CL_MEM_ASSOCIATED_MEMOBJECT, CL_IMAGE_BUFFER})
        if (const auto parent = call.answered<Word>(query))
            *parent = isPadded ? 0 : guarded.handle;
    if (const auto offset = call.answered<Word>(CL_MEM_OFFSET))
        *offset = object.origin;
    if (const auto flags = call.answered<cl_mem_flags>(CL_MEM_FLAGS))
        *flags = (*flags & ~hostMemory) | (guarded.flags & hostMemory);
    if (const auto pointer = call.answered<Word>(CL_MEM_HOST_PTR))
        *pointer = 0;
}

} // namespace clscope::capture
