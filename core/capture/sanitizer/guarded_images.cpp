#include "core/capture/sanitizer/guarded_images.h"

#include "core/capture/thread_log.h"

#include <array>

namespace clscope::capture {
namespace {

/// The part of a context, from trying it once. rusticl 22 accepts such an image, and reads zeros from it.
struct ImageHabits {
    bool readsSubBuffers = true;

    ImageHabits(cl_context context, cl_device_id device) {
        std::array<cl_uint, 2 * usualFrontGuard / sizeof(cl_uint)> words{};
        const cl_uint wanted = words[usualFrontGuard / sizeof(cl_uint)] = 0x01020304;
        const cl_buffer_region region{usualFrontGuard, usualFrontGuard};
        const Owned<cl_command_queue> queue(driver.clCreateCommandQueue(context, device, 0, nullptr));
        const Owned<cl_mem> whole(
            driver.clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof words, words.data(), nullptr));
        if (!queue || !whole)
            return;
        const Owned<cl_mem> part(
            driver.clCreateSubBuffer(whole.get(), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr));
        const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT8};
        cl_image_desc shape{.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = 1};
        shape.buffer = part.get();
        const Owned<cl_mem> image(part ? driver.clCreateImage(context, 0, &format, &shape, nullptr, nullptr)
                                       : nullptr);
        constexpr std::array<std::size_t, 3> origin{}, one{1, 1, 1};
        cl_uint pixel = 0;
        if (image && driver.clEnqueueReadImage(queue.get(), image.get(), CL_TRUE, origin.data(), one.data(),
                                               0, 0, &pixel, 0, nullptr, nullptr) == CL_SUCCESS)
            readsSubBuffers = pixel == wanted;
    }
};

/// A CPU device's buffer is host memory, so a plain buffer can be laid over the same bytes.
Owned<cl_mem> aliasOf(const Tracked& buffer, cl_context context, cl_device_id device) {
    if (!(valueAnswer<cl_device_type>(driver.clGetDeviceInfo, device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU))
        return nullptr;
    const Owned<cl_command_queue> queue(driver.clCreateCommandQueue(context, device, 0, nullptr));
    void* bytes = driver.clEnqueueMapBuffer(queue.get(), buffer.placed.buffer, CL_TRUE, CL_MAP_READ,
                                            buffer.placed.offset, buffer.size, 0, nullptr, nullptr, nullptr);
    driver.clEnqueueUnmapMemObject(queue.get(), buffer.placed.buffer, bytes, 0, nullptr, nullptr);
    driver.clFinish(queue.get());
    return Owned<cl_mem>(driver.clCreateBuffer(
        context, (buffer.flags & ~api::hostMemoryFlags) | CL_MEM_USE_HOST_PTR, buffer.size, bytes, nullptr));
}

bool createOver(Invocation& call, const Owned<cl_mem>& buffer) {
    if (!buffer)
        return false;
    cl_image_desc description = api::imageRequestOf(call).description;
    description.buffer = buffer.get();
    const Substitution other(call, Meaning::ImageDescription, &description);
    call.proceed();
    return call.succeeded();
}

} // namespace

bool createImageOverGuarded(Invocation& call, Tracked& image) {
    const Tracked& buffer = *image.parent;
    const auto context = call.get<cl_context>(Meaning::Context);
    cl_device_id device =
        listAnswer<cl_device_id>(driver.clGetContextInfo, context, CL_CONTEXT_DEVICES).at(0);
    if (ThreadLog::current().callbackDepth > 0 ||
        image.context->parts.made<ImageHabits>(context, device)->readsSubBuffers) {
        call.proceed();
        if (call.succeeded())
            return false;
        if (createOver(call, aliasOf(buffer, context, device))) // PoCL refuses.
            return true;
    }
    const auto mirror = std::make_shared<Mirror>(Owned<cl_mem>(
        driver.clCreateBuffer(context, buffer.flags & ~api::hostMemoryFlags, buffer.size, nullptr, nullptr)));
    if (!mirror->buffer)
        call.conclude(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    if (!createOver(call, mirror->buffer))
        return false;
    image.parts.set(mirror);
    return true;
}

} // namespace clscope::capture
