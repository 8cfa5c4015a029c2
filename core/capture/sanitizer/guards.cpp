#include "core/capture/sanitizer/guards.h"

#include "core/capture/call_records.h"
#include "core/capture/queries.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace clscope::capture::sanitizer {
namespace {

constexpr cl_mem_flags deviceAccess = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
constexpr cl_mem_flags hostAccess = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags hostMemory = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

/// Room for the usual mistakes: a size in elements where bytes were meant, or twice too small. Zero when the
/// object can't be padded.
Word reserveRearGuard(cl_context context, Word size) {
    Word largest = ~Word{0}, deviceBytes = ~Word{0};
    for (cl_device_id device : askDevices(driver.clGetContextInfo, context, CL_CONTEXT_DEVICES)) {
        if (ask<cl_uint>(driver.clGetDeviceInfo, device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) > 8 * frontGuard)
            return 0;
        largest = std::min(largest, ask<Word>(driver.clGetDeviceInfo, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE));
        deviceBytes =
            std::min(deviceBytes, ask<Word>(driver.clGetDeviceInfo, device, CL_DEVICE_GLOBAL_MEM_SIZE));
    }
    constexpr Word margin = 64 << 10;
    if (size == 0 || size > largest || largest - size < margin)
        return 0;
    const Word wanted = std::max(std::min<Word>(3 * size, 16 << 20), std::min<Word>(size, 256 << 20));
    return registry().reserveGuard(std::min(wanted, largest - size - frontGuard), deviceBytes);
}

cl_mem subBufferOf(cl_mem parent, cl_mem_flags flags, Word origin, Word size, cl_int* status) {
    const cl_buffer_region region{origin, size};
    return driver.clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region, status);
}

/// False when it can't be done, and then the driver gets the call as it was, to accept or refuse.
bool createGuardedBuffer(Invocation& call, Tracked& buffer) {
    const auto context = call.get<cl_context>(0);
    const auto contents = call.get<const void*>("host_ptr");
    if (std::popcount(buffer.flags & hostAccess) > 1 || (buffer.flags & CL_MEM_USE_HOST_PTR) ||
        call.get("properties") != 0 || (contents != nullptr) != ((buffer.flags & CL_MEM_COPY_HOST_PTR) != 0))
        return false;
    buffer.rearGuard = reserveRearGuard(context, buffer.size);
    const Word total = frontGuard + buffer.size + buffer.rearGuard;
    const std::unique_ptr<char, void (*)(void*)> initial(
        static_cast<char*>(contents && buffer.rearGuard != 0 ? std::calloc(total, 1) : nullptr), std::free);
    if (buffer.rearGuard == 0 ||
        (contents && !(initial && copyWithoutFault(initial.get() + frontGuard, contents, buffer.size))))
        return false;

    // The layer reads the guards through the padded buffer, so only the program's own has the host's limits.
    buffer.padded = driver.clCreateBuffer(context, buffer.flags & ~hostAccess, total, initial.get(), nullptr);
    if (buffer.padded)
        call.result =
            toWord(subBufferOf(buffer.padded, buffer.flags & ~hostMemory, frontGuard, buffer.size, nullptr));
    if (buffer.padded && call.result == 0)
        driver.clReleaseMemObject(std::exchange(buffer.padded, nullptr));
    return call.result != 0;
}

bool createGuardedAllocation(Invocation& call, Tracked& allocation) {
    const auto context = call.get<cl_context>(0);
    const auto alignment = call.get<cl_uint>("alignment");
    allocation.rearGuard = alignment <= frontGuard ? reserveRearGuard(context, allocation.size) : 0;
    if (allocation.rearGuard == 0)
        return false;
    const Word total = frontGuard + allocation.size + allocation.rearGuard;
    const Word start = toWord(driver.clSVMAlloc(context, allocation.flags, total, alignment));
    call.result = start != 0 ? start + frontGuard : 0;
    return start != 0;
}

/// A sub-buffer can't have sub-buffers, so the program's come from the padded buffer too.
void createSubBuffer(Invocation& call, Tracked& child) {
    const Tracked& parent = *child.parent;
    const auto region = call.get<const cl_buffer_region*>("buffer_create_info");
    const auto given = call.get<cl_mem_flags>("flags");
    const cl_mem_flags inherited = parent.flags & hostAccess;
    const bool widensHostAccess =
        inherited != 0 && (given & hostAccess & ~(inherited | CL_MEM_HOST_NO_ACCESS)) != 0;
    if (!region || call.get<cl_uint>("buffer_create_type") != CL_BUFFER_CREATE_TYPE_REGION ||
        widensHostAccess || region->origin > parent.size || region->size > parent.size - region->origin)
        return call.conclude(CL_INVALID_VALUE);
    cl_int status = CL_SUCCESS;
    call.result = toWord(subBufferOf(parent.padded, given | (given & hostAccess ? 0 : inherited),
                                     frontGuard + region->origin, region->size, &status));
    call.conclude(status);
    child.retainsParent = call.succeeded();
}

/// PoCL refuses an image over a sub-buffer. A CPU device's buffer is host memory, though, so a plain buffer
/// can be laid over the same bytes.
void createImageOverAlias(Invocation& call, Tracked& image) {
    const Tracked& buffer = *image.parent;
    const auto context = call.get<cl_context>(0);
    cl_device_id device = askDevices(driver.clGetContextInfo, context, CL_CONTEXT_DEVICES).at(0);
    if (!(ask<cl_device_type>(driver.clGetDeviceInfo, device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU))
        return;
    cl_command_queue queue = driver.clCreateCommandQueue(context, device, 0, nullptr);
    void* bytes = driver.clEnqueueMapBuffer(queue, buffer.padded, CL_TRUE, CL_MAP_READ, frontGuard,
                                            buffer.size, 0, nullptr, nullptr, nullptr);
    driver.clEnqueueUnmapMemObject(queue, buffer.padded, bytes, 0, nullptr, nullptr);
    driver.clFinish(queue);
    driver.clReleaseCommandQueue(queue);

    const std::size_t index = call.signature.find("image_desc");
    const auto given = call.get<const cl_image_desc*>(index);
    cl_image_desc description = *given;
    description.buffer = driver.clCreateBuffer(context, (buffer.flags & ~hostMemory) | CL_MEM_USE_HOST_PTR,
                                               buffer.size, bytes, nullptr);
    if (!description.buffer)
        return;
    call.set(index, &description);
    call.callDriver();
    call.set(index, given);
    driver.clReleaseMemObject(description.buffer);
    image.retainsParent = call.succeeded();
}

} // namespace

void createMemory(Invocation& call, Tracked& object) {
    const Function function = call.function;
    const bool overGuarded = object.parent && object.parent->padded;
    if (object.parent)
        for (const cl_mem_flags group : {deviceAccess, hostAccess})
            object.flags |= object.flags & group ? 0 : object.parent->flags & group;

    const bool isPlainBuffer =
        function == Function::clCreateBuffer || function == Function::clCreateBufferWithProperties;
    if (settings.sanitize && object.context && (isPlainBuffer || function == Function::clSVMAlloc)) {
        if (isPlainBuffer ? createGuardedBuffer(call, object) : createGuardedAllocation(call, object))
            return call.conclude(CL_SUCCESS);
        registry().returnGuard(std::exchange(object.rearGuard, 0));
    }
    if (overGuarded && function == Function::clCreateSubBuffer) {
        createSubBuffer(call, object);
    } else {
        call.callDriver();
        if (overGuarded && object.context && !call.succeeded())
            createImageOverAlias(call, object);
    }
    if (object.retainsParent)
        driver.clRetainMemObject(fromWord<cl_mem>(object.parent->handle));
}

void addressPaddedBuffers(Invocation& call, Origins& origins) {
    const auto region = call.get<const Word*>("region");
    if (!region || call.signature.effect.command != api::CommandKind::Copy ||
        std::count(region, region + 3, 0) > 0)
        return;
    for (const std::size_t side : {0, 1}) {
        const std::string prefix = side == 0 ? "src_" : "dst_";
        const std::size_t index = call.signature.find(prefix + "buffer");
        const TrackedPointer buffer = registry().find(call.get(index), ObjectKind::Buffer);
        if (!buffer || !buffer->padded)
            continue;
        // A range that does not fit is left for the driver to refuse.
        const std::size_t originIndex = call.signature.find(prefix + "origin");
        if (const auto origin = call.get<const Word*>(originIndex)) {
            const Word row = std::max(call.get(prefix + "row_pitch"), region[0]);
            const Word slice = std::max(call.get(prefix + "slice_pitch"), row * region[1]);
            if ((origin[2] + region[2] - 1) * slice + (origin[1] + region[1] - 1) * row + origin[0] +
                    region[0] >
                buffer->size)
                continue;
            origins[side] = {origin[0] + frontGuard, origin[1], origin[2]};
            call.set(originIndex, origins[side].data());
        } else {
            const TrackedPointer image =
                registry().find(call.get(side == 0 ? "dst_image" : "src_image"), ObjectKind::Image);
            const Word pixel = image ? ask<Word>(driver.clGetImageInfo, fromWord<cl_mem>(image->handle),
                                                 CL_IMAGE_ELEMENT_SIZE)
                                     : 0;
            const std::size_t offset = call.signature.find(prefix + "offset");
            if (pixel == 0 || call.get(offset) + region[0] * region[1] * region[2] * pixel > buffer->size)
                continue;
            call.set(offset, call.get(offset) + frontGuard);
        }
        call.set(index, buffer->padded);
    }
}

void disguiseMemory(const Invocation& call, const Tracked& object) {
    if (!object.padded && !object.retainsParent)
        return;
    const Tracked& guarded = object.padded ? object : *object.parent;
    for (const cl_uint query : {CL_MEM_ASSOCIATED_MEMOBJECT, CL_IMAGE_BUFFER})
        if (const auto parent = call.answered<Word>(query))
            *parent = object.padded ? 0 : guarded.handle;
    if (const auto offset = call.answered<Word>(CL_MEM_OFFSET))
        *offset = object.origin;
    if (const auto flags = call.answered<cl_mem_flags>(CL_MEM_FLAGS))
        *flags = (*flags & ~hostMemory) | (guarded.flags & hostMemory);
    if (const auto pointer = call.answered<Word>(CL_MEM_HOST_PTR))
        *pointer = 0;
}

} // namespace clscope::capture::sanitizer
