// Things that programs do, each of which a tracer could get wrong or break.
#include "client.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <memory>
#include <thread>
#include <vector>

namespace {

const char* const scaleSource = "kernel void scale(global float* x, float a, local int* scratch, int2 pair) {"
                                "    x[get_global_id(0)] *= a; }";
const char* const spinSource = "kernel void spin(global uint* x, int n) {"
                               "    uint v = x[0]; for (int i = 0; i < n; i++) v = v * v + 7; x[0] = v; }";

void churn(const Client& client, int rounds) {
    for (int i = 0; i < rounds; ++i)
        check(clReleaseMemObject(client.buffer(64)));
}

void everyKind() {
    const Client client;
    cl_mem parent = client.buffer(1 << 20);
    cl_mem part = subBuffer(parent, 4096, 4096);
    cl_mem untouched = client.buffer(8 << 20);
    check(clReleaseMemObject(parent)); // LINGERS

    const cl_image_format format{CL_RGBA, CL_FLOAT};
    const cl_image_desc description{CL_MEM_OBJECT_IMAGE2D, 16, 8};
    cl_mem image = clCreateImage(client.context, 0, &format, &description, nullptr, nullptr);
    cl_sampler sampler =
        clCreateSampler(client.context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, nullptr);
    void* shared = clSVMAlloc(client.context, CL_MEM_READ_WRITE, 512, 0);
    const std::array<cl_device_partition_property, 3> equally{CL_DEVICE_PARTITION_EQUALLY, 1, 0};
    std::vector<cl_device_id> parts(
        ask<cl_uint>(clGetDeviceInfo, client.device, CL_DEVICE_MAX_COMPUTE_UNITS));
    check(clCreateSubDevices(client.device, equally.data(), parts.size(), parts.data(), nullptr));

    cl_kernel kernel = client.kernel(scaleSource, "-DUNUSED=1");
    const cl_int2 pair{{3, -4}};
    check(clSetKernelArg(kernel, 2, 256, nullptr));
    check(clSetKernelArg(kernel, 3, sizeof pair, &pair));
    client.launch(kernel, 64, part, 2.5F);
    expect(clSetKernelArg(kernel, 9, sizeof pair, &pair) == CL_INVALID_ARG_INDEX); // FAILS
    check(clFinish(client.queue));

    clSVMFree(client.context, shared);
    for (cl_device_id device : parts)
        check(clReleaseDevice(device));
    for (cl_mem memory : {part, untouched, image})
        check(clReleaseMemObject(memory));
    check(clReleaseSampler(sampler));
    check(clReleaseKernel(kernel));
}

/// Prints all that the layer changes underneath.
void hiddenThings() {
    const Client client;
    std::printf("%lu\n", ask<cl_ulong>(clGetCommandQueueInfo, client.queue, CL_QUEUE_PROPERTIES));
    cl_command_queue listless =
        clCreateCommandQueueWithProperties(client.context, client.device, nullptr, nullptr);
    size_t size = 1;
    std::printf("%d ", clGetCommandQueueInfo(listless, CL_QUEUE_PROPERTIES_ARRAY, 0, nullptr, &size));
    std::printf("%zu\n", size);

    cl_kernel kernel = client.kernel(spinSource, "-DA=1");
    std::array<char, 100> options{};
    check(clGetProgramBuildInfo(ask<cl_program>(clGetKernelInfo, kernel, CL_KERNEL_PROGRAM), client.device,
                                CL_PROGRAM_BUILD_OPTIONS, options.size(), options.data(), &size));
    std::printf("'%s' %zu\n", options.data(), size);

    std::vector<int> contents(4096, 5);
    cl_mem buffer = client.buffer(contents.size() * sizeof(int), CL_MEM_HOST_READ_ONLY, contents.data());
    cl_mem part = subBuffer(buffer, 4096, 64);
    for (cl_mem memory : {buffer, part})
        std::printf("%zu %zu %lu %d\n", ask<size_t>(clGetMemObjectInfo, memory, CL_MEM_SIZE),
                    ask<size_t>(clGetMemObjectInfo, memory, CL_MEM_OFFSET),
                    ask<cl_ulong>(clGetMemObjectInfo, memory, CL_MEM_FLAGS),
                    ask<cl_mem>(clGetMemObjectInfo, memory, CL_MEM_ASSOCIATED_MEMOBJECT) ==
                        (memory == part ? buffer : nullptr));
    cl_int status = 0;
    subBuffer(buffer, 4096, 16384, &status);
    std::printf("%d\n", status);

    cl_event event = nullptr;
    check(clEnqueueReadBuffer(client.queue, part, CL_TRUE, 0, sizeof(int), &status, 0, nullptr, &event));
    cl_ulong time = 0;
    std::printf("%d %d\n", status,
                clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, nullptr));
}

void threads() {
    const Client client;
    for (int wave = 0; wave < 150; ++wave) { // More threads in all than there are slots.
        std::vector<std::jthread> workers;
        workers.reserve(8);
        for (int i = 0; i < 8; ++i)
            workers.emplace_back([&client, wave] { churn(client, wave == 0 ? 5000 : 1); });
    }
}

/// Threads that share one queue, each with its own kernel and data.
void busyThreads() {
    const Client client;
    const auto work = [&client](cl_kernel kernel) {
        for (int value = 0; value < 200; ++value) {
            cl_mem buffer = client.buffer(sizeof value);
            cl_event written = nullptr;
            check(clEnqueueWriteBuffer(client.queue, buffer, CL_FALSE, 0, sizeof value, &value, 0, nullptr,
                                       &written));
            check(clSetEventCallback(
                written, CL_COMPLETE, [](cl_event event, cl_int, void*) { check(clReleaseEvent(event)); },
                nullptr));
            client.launch(kernel, 1, buffer, 1);
            expect(client.read(buffer, 0) == value * value + 7);
            check(clReleaseMemObject(buffer));
        }
    };
    std::vector<std::jthread> workers(4);
    for (std::jthread& worker : workers)
        worker = std::jthread(work, client.kernel(spinSource));
}

void callbacks() {
    static std::atomic<int> called;
    const Client client;
    cl_mem buffer = client.buffer(64);
    check(clSetMemObjectDestructorCallback(buffer, [](cl_mem, void*) { ++called; }, nullptr));
    cl_event gate = clCreateUserEvent(client.context, nullptr);
    cl_event filled = nullptr;
    const int zero = 0;
    check(clEnqueueFillBuffer(client.queue, buffer, &zero, sizeof zero, 0, 64, 1, &gate, &filled));
    const auto onFilled = [](cl_event event, cl_int, void* data) {
        expect(ask<cl_uint>(clGetEventInfo, event, CL_EVENT_COMMAND_TYPE) == CL_COMMAND_FILL_BUFFER);
        check(clReleaseEvent(event));
        ++*static_cast<std::atomic<int>*>(data);
    };
    check(clSetEventCallback(filled, CL_COMPLETE, onFilled, &called));
    check(clSetUserEventStatus(gate, CL_COMPLETE));
    check(clFinish(client.queue));
    check(clReleaseEvent(gate));
    check(clReleaseMemObject(buffer));
    while (called < 2)
        std::this_thread::yield();
}

std::unique_ptr<Client> global;

void globalDestructor() {
    global = std::make_unique<Client>();
}

void family() {
    const Client client;
    churn(client, 1);
    if (fork() == 0) {
        cl_uint count = 0;
        check(clGetPlatformIDs(0, nullptr, &count));
        execl(commandLine[0], commandLine[0], "plain", nullptr);
    }
    int status = 1;
    wait(&status);
    expect(status == 0);
    churn(client, 1);
}

void rude() {
    const Client client;
    churn(client, 1);
    expect(chdir("/") == 0);
    closefrom(3);
    std::thread([&client] { churn(client, 50'000); }).join();
    _exit(7);
}

void crash() {
    const Client client;
    cl_mem buffer = client.buffer(4096);
    void* forbidden = mmap(nullptr, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    clEnqueueReadBuffer(client.queue, buffer, CL_TRUE, 0, 4096, forbidden, 0, nullptr, nullptr); // CRASHES
}

void hang() {
    const Client client;
    cl_event gate = clCreateUserEvent(client.context, nullptr);
    std::puts("waiting");
    std::fflush(stdout);
    clWaitForEvents(1, &gate);
}

/// Keeps the number of calls that have returned in a file, until it has made the given number.
void counting() {
    const int file = open(commandLine[2], O_RDWR);
    auto* returned =
        static_cast<std::atomic<long>*>(mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0));
    returned[1] = getpid();
    cl_uint count = 0;
    for (const long wanted = std::stol(commandLine[3]); *returned < wanted; ++*returned)
        check(clGetPlatformIDs(0, nullptr, &count));
    std::puts("finished");
}

/// Prints the duration of each of a series of kernels, by its own events.
void ownTimes() {
    const Client client(CL_QUEUE_PROFILING_ENABLE);
    cl_kernel kernel = client.kernel(spinSource);
    cl_mem buffer = client.buffer(4);
    check(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    for (int i = 0; i < std::stoi(commandLine[2]); ++i) {
        const int rounds = 1000 << i % 10;
        check(clSetKernelArg(kernel, 1, sizeof rounds, &rounds));
        cl_event event = nullptr;
        check(clEnqueueTask(client.queue, kernel, 0, nullptr, &event));
        check(clWaitForEvents(1, &event));
        std::printf("%lu\n", ask<cl_ulong>(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END) -
                                 ask<cl_ulong>(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START));
        check(clReleaseEvent(event));
        usleep(1000);
    }
}

void extension() {
    const Client client;
    using Create = cl_mem (*)(cl_context, cl_mem_flags, cl_bitfield, size_t, void*, cl_int*);
    const auto create = reinterpret_cast<Create>(
        clGetExtensionFunctionAddressForPlatform(client.platform, "clCreateBufferNV"));
    expect(create);
    check(clReleaseMemObject(create(client.context, CL_MEM_READ_WRITE, 0, 12345, nullptr, nullptr)));
}

void shell() {
    const Client client;
    expect(std::system((std::string(commandLine[0]) + " plain").c_str()) == 0);
}

} // namespace

int main(int argc, char** argv) {
    return play(argc, argv,
                {{"plain", [] { churn(Client(), 1); }},
                 {"every-kind", everyKind},
                 {"hidden-things", hiddenThings},
                 {"threads", threads},
                 {"busy-threads", busyThreads},
                 {"callbacks", callbacks},
                 {"global-destructor", globalDestructor},
                 {"family", family},
                 {"rude", rude},
                 {"crash", crash},
                 {"hang", hang},
                 {"counting", counting},
                 {"own-times", ownTimes},
                 {"extension", extension},
                 {"shell", shell}});
}
