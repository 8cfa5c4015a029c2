// Scenes for the sanitizer: faults that it must measure, and correct programs that it must leave alone.
#include "client.h"

#include <sys/mman.h>

#include <array>
#include <numeric>
#include <vector>

namespace {

const char* const storeSource =
    "kernel void store(global int* v, int at) { v[at + (int)get_global_id(0)] = 7; }";
const char* const copySource = "kernel void copy(global const int* in, global int* out) { "
                               "out[get_global_id(0)] = in[get_global_id(0)]; }";

void overruns() {
    const Client client;
    cl_kernel store = client.kernel(storeSource);
    client.launch(store, 1, client.buffer(4096), -1);
    client.launch(store, 4096, client.buffer(4096, CL_MEM_HOST_NO_ACCESS), 0);
    check(clFinish(client.queue));
    client.launch(store, 1, subBuffer(client.buffer(65536), 4096, 4096), 1025);

    void* shared = clSVMAlloc(client.context, CL_MEM_READ_WRITE, 400, 0);
    const int at = 100;
    check(clSetKernelArgSVMPointer(store, 0, shared));
    check(clSetKernelArg(store, 1, sizeof at, &at));
    client.launch(store, 3);
    client.launch(client.kernel(copySource), 128, client.buffer(400), client.buffer(400));
}

/// One of many like launches overruns, and those queued behind it find the damage still there.
void oneOfMany() {
    const Client client;
    cl_kernel store = client.kernel(storeSource);
    cl_mem buffer = client.buffer(4096);
    for (int i = 0; i < 60; ++i)
        client.launch(store, 4, buffer, i == 30 ? 1022 : 0);
}

void lastOfManyBuffers() {
    const Client client;
    for (int i = 0; i < 2000; ++i)
        client.buffer(256);
    client.launch(client.kernel(storeSource), 66, client.buffer(256), -1);
}

void hostMemory() {
    const Client client;
    static std::array<int, 1024> values;
    client.launch(client.kernel(storeSource), 1,
                  clCreateBuffer(client.context, CL_MEM_USE_HOST_PTR, sizeof values, values.data(), nullptr),
                  0);
}

void unmappedSource() {
    const Client client;
    cl_event gate = clCreateUserEvent(client.context, nullptr);
    void* source = mmap(nullptr, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cl_event written = nullptr;
    check(clEnqueueWriteBuffer(client.queue, client.buffer(4096), CL_FALSE, 0, 4096, source, 1, &gate,
                               &written));
    munmap(source, 4096);
    ask<cl_int>(clGetEventInfo, written, CL_EVENT_COMMAND_EXECUTION_STATUS);
    std::_Exit(0);
}

void staleHandles() {
    const Client client;
    cl_kernel store = client.kernel(storeSource);
    cl_mem stale = client.buffer(4096);
    client.launch(store, 1, stale, 0);
    check(clFinish(client.queue));
    check(clReleaseMemObject(stale));
    for (int i = 0; i < 100; ++i)
        expect(client.buffer(4096) != stale);
    const size_t one = 1;
    expect(clEnqueueNDRangeKernel(client.queue, store, 1, nullptr, &one, nullptr, 0, nullptr, nullptr) ==
           CL_INVALID_KERNEL_ARGS);
    expect(clSetKernelArg(store, 0, sizeof stale, &stale) == CL_INVALID_MEM_OBJECT);
    expect(clReleaseMemObject(stale) == CL_INVALID_MEM_OBJECT);
}

void imageOverBuffer(const Client& client, cl_kernel store) {
    std::vector<int> ones(1024, 1);
    cl_mem buffer = client.buffer(4096, 0, ones.data());
    const cl_image_format format{CL_RGBA, CL_SIGNED_INT32};
    cl_image_desc description{CL_MEM_OBJECT_IMAGE1D_BUFFER, 256};
    description.buffer = buffer;
    cl_mem image = clCreateImage(client.context, 0, &format, &description, nullptr, nullptr);
    expect(image);
    client.launch(store, 1, buffer, 5);
    check(clReleaseMemObject(buffer));
    const std::array<size_t, 3> origin{1, 0, 0}, region{1, 1, 1};
    check(clEnqueueReadImage(client.queue, image, CL_TRUE, origin.data(), region.data(), 0, 0, ones.data(), 0,
                             nullptr, nullptr));
    expect(ones[0] == 1 && ones[1] == 7);
}

/// Two queues write neighbouring sub-buffers at once, behind a user event that is set after they were
/// enqueued.
void neighbours(const Client& client, cl_kernel store) {
    cl_mem parent = client.buffer(8192);
    cl_event gate = clCreateUserEvent(client.context, nullptr);
    std::array<cl_event, 2> done{};
    for (size_t i = 0; i < done.size(); ++i) {
        cl_command_queue queue = clCreateCommandQueue(client.context, client.device, 0, nullptr);
        cl_mem half = subBuffer(parent, i * 4096, 4096);
        const int at = 0;
        const size_t items = 1024;
        check(clSetKernelArg(store, 0, sizeof half, &half));
        check(clSetKernelArg(store, 1, sizeof at, &at));
        check(clEnqueueNDRangeKernel(queue, store, 1, nullptr, &items, nullptr, 1, &gate, &done[i]));
        check(clReleaseMemObject(half));
    }
    check(clSetUserEventStatus(gate, CL_COMPLETE));
    check(clWaitForEvents(done.size(), done.data()));
    expect(client.read(parent, 0) == 7 && client.read(parent, 2047) == 7);
}

/// Commands change the source of a write, in their turn.
void roundTrip(const Client& client, cl_kernel store) {
    std::vector<int> data(1024, 1);
    cl_mem first = client.buffer(4096), second = client.buffer(4096);
    check(clEnqueueWriteBuffer(client.queue, first, CL_FALSE, 0, 4096, data.data(), 0, nullptr, nullptr));
    client.launch(store, 1024, first, 0);
    check(clEnqueueReadBuffer(client.queue, first, CL_FALSE, 0, 4096, data.data(), 0, nullptr, nullptr));
    check(clEnqueueWriteBuffer(client.queue, second, CL_FALSE, 0, 4096, data.data(), 0, nullptr, nullptr));
    expect(client.read(second, 9) == 7);
    data.assign(1024, 2);
    check(clFinish(client.queue));
}

void rebuild(const Client& client) {
    cl_kernel kernel = client.kernel(storeSource);
    const auto program = ask<cl_program>(clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
    check(clRetainProgram(program));
    check(clReleaseKernel(kernel));
    check(clBuildProgram(program, 0, nullptr, "-DAGAIN", nullptr, nullptr));
}

void correct() {
    const Client client;
    cl_kernel store = client.kernel(storeSource);
    imageOverBuffer(client, store);
    neighbours(client, store);
    roundTrip(client, store);
    rebuild(client);
}

/// Moves data by every kind of command, and prints a sum after each.
void transfers() {
    const Client client;
    std::vector<int> host(1024);
    std::iota(host.begin(), host.end(), 0);
    cl_mem a = client.buffer(4096, 0, host.data()),
           b = client.buffer(4096, CL_MEM_ALLOC_HOST_PTR, host.data());
    const cl_image_format format{CL_RGBA, CL_SIGNED_INT32};
    const cl_image_desc description{CL_MEM_OBJECT_IMAGE2D, 8, 8};
    cl_mem image =
        clCreateImage(client.context, CL_MEM_COPY_HOST_PTR, &format, &description, host.data(), nullptr);
    const auto show = [&](cl_int status) {
        std::vector<int> all(1024);
        check(clEnqueueReadBuffer(client.queue, b, CL_TRUE, 0, 4096, all.data(), 0, nullptr, nullptr));
        std::printf("%d %ld\n", status, std::inner_product(all.begin(), all.end(), host.begin(), 0L));
    };
    const std::array<size_t, 3> from{4, 1, 0}, to{0, 2, 0}, box{4, 3, 1}, far{0, 64, 0};
    cl_command_queue queue = client.queue;
    show(clEnqueueCopyBuffer(queue, a, b, 400, 8, 64, 0, nullptr, nullptr));
    show(clEnqueueFillBuffer(queue, b, &host[9], 4, 1024, 64, 0, nullptr, nullptr));
    show(clEnqueueCopyBufferRect(queue, a, b, from.data(), to.data(), box.data(), 32, 0, 64, 0, 0, nullptr,
                                 nullptr));
    show(clEnqueueCopyBufferRect(queue, b, b, from.data(), far.data(), box.data(), 32, 0, 32, 0, 0, nullptr,
                                 nullptr));
    show(clEnqueueCopyBufferRect(queue, a, b, from.data(), far.data(), box.data(), 32, 0, 64, 0, 0, nullptr,
                                 nullptr));
    show(clEnqueueWriteBufferRect(queue, b, CL_TRUE, from.data(), to.data(), box.data(), 128, 0, 16, 0,
                                  host.data(), 0, nullptr, nullptr));
    show(clEnqueueReadBufferRect(queue, a, CL_TRUE, from.data(), to.data(), box.data(), 128, 0, 16, 0,
                                 host.data(), 0, nullptr, nullptr));
    show(clEnqueueCopyBufferToImage(queue, a, image, 2048, to.data(), box.data(), 0, nullptr, nullptr));
    show(clEnqueueCopyImageToBuffer(queue, image, b, to.data(), box.data(), 512, 0, nullptr, nullptr));
    void* view = clEnqueueMapBuffer(queue, b, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 256, 16, 0, nullptr,
                                    nullptr, nullptr);
    *static_cast<int*>(view) += 1000;
    show(clEnqueueUnmapMemObject(queue, b, view, 0, nullptr, nullptr));
    client.launch(client.kernel(copySource), 100, a, subBuffer(b, 2048, 400));
    show(clEnqueueMigrateMemObjects(queue, 1, &b, 0, 0, nullptr, nullptr));
}

void captured() {
    const Client client;
    cl_kernel add = client.kernel(
        "#include \"step.h\"\nkernel void add(global int* a, global int* b) { a[0] += STEP; b[0] += STEP; }",
        commandLine[2]);
    std::vector<int> zeros(2048);
    cl_mem buffer = client.buffer(8192, CL_MEM_HOST_NO_ACCESS, zeros.data());
    for (int i = 0; i < 3; ++i)
        client.launch(add, 1, buffer, subBuffer(buffer, 4096, 4));
}

} // namespace

int main(int argc, char** argv) {
    return play(argc, argv,
                {{"overruns", overruns},
                 {"one-of-many", oneOfMany},
                 {"last-of-many-buffers", lastOfManyBuffers},
                 {"host-memory", hostMemory},
                 {"unmapped-source", unmappedSource},
                 {"stale-handles", staleHandles},
                 {"correct", correct},
                 {"transfers", transfers},
                 {"captured", captured}});
}
