#include "app/worker/device_memory.h"

#include <algorithm>
#include <cstring>

namespace clscope::lab {
namespace {

constexpr std::array<std::size_t, 3> imageOrigin{};
constexpr std::align_val_t hostAlignment{4096};

void CL_CALLBACK freeHostMemory(cl_mem /*buffer*/, void* memory) {
    operator delete(memory, hostAlignment);
}

} // namespace

DeviceMemory::DeviceMemory(cl_context context, cl_command_queue queue, const protocol::Create& request,
                           const DeviceMemory* parent, std::string_view contents)
    : m_context(context), m_queue(queue), m_bytes(request.bytes), m_isImage(!request.extent.empty()),
      m_hostMayRead(parent ? parent->m_hostMayRead
                           : (request.flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)) == 0),
      m_mapFlags((m_hostMayRead ? CL_MAP_READ : 0) |
                 (request.flags & CL_MEM_HOST_READ_ONLY ? 0 : CL_MAP_WRITE)) {
    std::ranges::copy(request.extent, m_region.begin());
    if (parent) {
        const cl_buffer_region region{request.offset, request.bytes};
        m_handle = created("clCreateSubBuffer", clCreateSubBuffer, parent->m_handle, request.flags,
                           CL_BUFFER_CREATE_TYPE_REGION, &region);
    } else if (request.flags & CL_MEM_USE_HOST_PTR) {
        const auto free = [](void* memory) { freeHostMemory(nullptr, memory); };
        std::unique_ptr<void, decltype(free)> memory(operator new(m_bytes, hostAlignment));
        contents.copy(static_cast<char*>(memory.get()), m_bytes);
        m_handle = create(request, memory.get());
        clSetMemObjectDestructorCallback(m_handle, freeHostMemory, memory.release());
    } else {
        m_handle = create(request, contents.empty() ? nullptr : const_cast<char*>(contents.data()));
    }
}

cl_mem DeviceMemory::create(const protocol::Create& request, void* contents) const {
    const bool copied = contents && (request.flags & CL_MEM_USE_HOST_PTR) == 0;
    const cl_mem_flags flags = request.flags | (copied ? CL_MEM_COPY_HOST_PTR : 0);
    if (!m_isImage)
        return created("clCreateBuffer", clCreateBuffer, m_context, flags, m_bytes, contents);
    const cl_image_format format{request.channelOrder, request.channelType};
    cl_image_desc description{};
    description.image_type = request.imageType != 0       ? request.imageType
                             : request.extent.size() == 3 ? CL_MEM_OBJECT_IMAGE3D
                                                          : CL_MEM_OBJECT_IMAGE2D;
    description.image_width = m_region[0];
    description.image_height = m_region[1];
    description.image_depth = m_region[2];
    description.image_array_size = m_region[description.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : 2];
    if (description.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
        const Owned<cl_mem> pixels(
            created("clCreateBuffer", clCreateBuffer, m_context, flags, m_bytes, contents));
        description.buffer = pixels.get();
        return created("clCreateImage", clCreateImage, m_context, request.flags, &format, &description,
                       nullptr);
    }
    return created("clCreateImage", clCreateImage, m_context, flags, &format, &description, contents);
}

std::string DeviceMemory::operate(protocol::Operation operation, std::string_view contents) {
    using enum protocol::Operation;
    switch (operation) {
    case Retain: check(clRetainMemObject(m_handle), "clRetainMemObject"); break;
    case Release: check(clReleaseMemObject(m_handle), "clReleaseMemObject"); break;
    case Write: write(contents); break;
    case Poison: poison(); break;
    case Map: map(); break;
    case Unmap: unmap(); break;
    case Read: return read();
    case Peek:
        if (m_hostMayRead)
            return read();
        const Owned<cl_mem> copy = copyOut();
        DeviceMemory readable = *this;
        readable.m_handle = copy.get();
        readable.m_isImage = false;
        return readable.read();
    }
    return {};
}

std::string DeviceMemory::read() const {
    std::string contents;
    readInto(contents);
    return contents;
}

void DeviceMemory::readInto(std::string& contents) const {
    contents.resize(m_bytes);
    if (m_isImage)
        check(clEnqueueReadImage(m_queue, m_handle, CL_TRUE, imageOrigin.data(), m_region.data(), 0, 0,
                                 contents.data(), 0, nullptr, nullptr),
              "clEnqueueReadImage");
    else
        check(
            clEnqueueReadBuffer(m_queue, m_handle, CL_TRUE, 0, m_bytes, contents.data(), 0, nullptr, nullptr),
            "clEnqueueReadBuffer");
}

void DeviceMemory::transfer(const protocol::Transfer& request, std::string& payload) const {
    constexpr cl_ulong zero = 0;
    if (!request.writes) {
        payload.resize(request.bytes);
        check(clEnqueueReadBuffer(m_queue, m_handle, CL_TRUE, request.offset, request.bytes, payload.data(),
                                  0, nullptr, nullptr),
              "clEnqueueReadBuffer");
    } else if (payload.empty()) {
        check(clEnqueueFillBuffer(m_queue, m_handle, &zero, sizeof zero, request.offset, request.bytes, 0,
                                  nullptr, nullptr),
              "clEnqueueFillBuffer");
    } else {
        check(clEnqueueWriteBuffer(m_queue, m_handle, CL_TRUE, request.offset, payload.size(), payload.data(),
                                   0, nullptr, nullptr),
              "clEnqueueWriteBuffer");
        payload.clear();
    }
}

void DeviceMemory::write(std::string_view contents) const {
    if (m_isImage)
        check(clEnqueueWriteImage(m_queue, m_handle, CL_TRUE, imageOrigin.data(), m_region.data(), 0, 0,
                                  contents.data(), 0, nullptr, nullptr),
              "clEnqueueWriteImage");
    else
        check(clEnqueueWriteBuffer(m_queue, m_handle, CL_TRUE, 0, contents.size(), contents.data(), 0,
                                   nullptr, nullptr),
              "clEnqueueWriteBuffer");
}

/// It goes through a copy, since the buffer's flags may forbid the host to write.
void DeviceMemory::poison() const {
    std::string pattern(m_bytes, protocol::poison[1]);
    for (std::size_t at = 0; at < m_bytes; at += 2)
        pattern[at] = protocol::poison[0];
    const Owned<cl_mem> source(
        created("clCreateBuffer", clCreateBuffer, m_context, CL_MEM_COPY_HOST_PTR, m_bytes, pattern.data()));
    copyIn(source.get());
    check(clFinish(m_queue), "clFinish");
}

void DeviceMemory::map() {
    std::size_t rowPitch = 0;
    std::size_t slicePitch = 0;
    m_mappings.push_back(m_isImage ? created("clEnqueueMapImage", clEnqueueMapImage, m_queue, m_handle,
                                             CL_TRUE, m_mapFlags, imageOrigin.data(), m_region.data(),
                                             &rowPitch, &slicePitch, 0, nullptr, nullptr)
                                   : created("clEnqueueMapBuffer", clEnqueueMapBuffer, m_queue, m_handle,
                                             CL_TRUE, m_mapFlags, 0, m_bytes, 0, nullptr, nullptr));
}

void DeviceMemory::unmap() {
    if (m_mappings.empty())
        throw Failure("it is not mapped");
    check(clEnqueueUnmapMemObject(m_queue, m_handle, m_mappings.back(), 0, nullptr, nullptr),
          "clEnqueueUnmapMemObject");
    m_mappings.pop_back();
    check(clFinish(m_queue), "clFinish");
}

Owned<cl_mem> DeviceMemory::copyOut() const {
    Owned<cl_mem> copy(
        created("clCreateBuffer", clCreateBuffer, m_context, CL_MEM_READ_WRITE, m_bytes, nullptr));
    check(m_isImage ? clEnqueueCopyImageToBuffer(m_queue, m_handle, copy.get(), imageOrigin.data(),
                                                 m_region.data(), 0, 0, nullptr, nullptr)
                    : clEnqueueCopyBuffer(m_queue, m_handle, copy.get(), 0, 0, m_bytes, 0, nullptr, nullptr),
          "copying a buffer");
    return copy;
}

void DeviceMemory::copyIn(cl_mem copy) const {
    check(m_isImage ? clEnqueueCopyBufferToImage(m_queue, copy, m_handle, 0, imageOrigin.data(),
                                                 m_region.data(), 0, nullptr, nullptr)
                    : clEnqueueCopyBuffer(m_queue, copy, m_handle, 0, 0, m_bytes, 0, nullptr, nullptr),
          "restoring a buffer");
}

} // namespace clscope::lab
