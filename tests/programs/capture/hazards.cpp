// Correct programs that a layer can easily break, or take for wrong. Each scene exits with 0 if all went
// well.
#include "tests/programs/capture/client.h"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <filesystem>
#include <fstream>

namespace {

constexpr const char* fillSource = "kernel void fill(global int* v) { v[get_global_id(0)] = 7; }";
std::atomic<int> callbacksRun = 0;

void awaitCallbacks(int count) {
    for (int waits = 0; callbacksRun < count; ++waits) {
        expect(waits < 3000);
        usleep(10'000);
    }
}

void releaseInBuildCallback() {
    const Client client;
    const char* source = fillSource;
    cl_program program = clCreateProgramWithSource(client.context, 1, &source, nullptr, nullptr);
    const auto built = [](cl_program done, void*) {
        check(clReleaseProgram(done));
        ++callbacksRun;
    };
    check(clBuildProgram(program, 0, nullptr, "", built, nullptr));
    awaitCallbacks(1);
}

/// It makes no further call, so nothing prompts the layer to let go of its events.
void destructorsWhileAKernelRuns() {
    const Client& client = *new Client;
    check(clSetContextDestructorCallback(client.context, [](cl_context, void*) { ++callbacksRun; }, nullptr));
    cl_kernel slow =
        client.kernel("kernel void slow(global int* v) { for (volatile int i = 0; i < 20000000; i++); }");
    cl_mem buffer = client.buffer(4);
    check(clSetMemObjectDestructorCallback(buffer, [](cl_mem, void*) { ++callbacksRun; }, nullptr));
    client.launch(slow, 1, buffer);
    check(clFlush(client.queue));
    check(clReleaseKernel(slow));
    check(clReleaseMemObject(buffer));
    check(clReleaseCommandQueue(client.queue));
    check(clReleaseContext(client.context));
    awaitCallbacks(2);
}

/// On some drivers an event keeps its command's buffer.
void destructorAfterAReleasedEvent() {
    const Client client;
    cl_mem buffer = client.buffer(64);
    check(clSetMemObjectDestructorCallback(buffer, [](cl_mem, void*) { ++callbacksRun; }, nullptr));
    const int zero = 0;
    cl_event filled = nullptr;
    check(clEnqueueFillBuffer(client.queue, buffer, &zero, sizeof zero, 0, 64, 0, nullptr, &filled));
    check(clFinish(client.queue));
    check(clReleaseEvent(filled));
    check(clReleaseMemObject(buffer));
    awaitCallbacks(1);
}

/// PoCL calls it while it holds the lock of the event before.
void submittedCallback() {
    const Client client;
    static std::array<int, 256> in, out;
    cl_mem buffer = client.buffer(sizeof in);
    cl_event gate = clCreateUserEvent(client.context, nullptr), read = nullptr;
    check(clEnqueueWriteBuffer(client.queue, buffer, CL_FALSE, 0, sizeof in, in.data(), 1, &gate, nullptr));
    check(clEnqueueReadBuffer(client.queue, buffer, CL_FALSE, 0, sizeof out, out.data(), 0, nullptr, &read));
    check(clSetEventCallback(read, CL_SUBMITTED, [](cl_event, cl_int, void*) { ++callbacksRun; }, nullptr));
    check(clSetUserEventStatus(gate, CL_COMPLETE));
    check(clFinish(client.queue));
    awaitCallbacks(1);
    check(clReleaseEvent(read));
    check(clReleaseEvent(gate));
    check(clReleaseMemObject(buffer));
}

/// One kernel has been launched before, and the other has not.
void launchesInACallback() {
    const Client owner;
    static const Client& client = owner;
    static cl_kernel known = client.kernel(fillSource);
    const char* source = "kernel void twice(global int* v) { v[get_global_id(0)] *= 2; }";
    static cl_program program = clCreateProgramWithSource(client.context, 1, &source, nullptr, nullptr);
    check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
    static cl_kernel fresh = nullptr;
    static cl_mem buffer = client.buffer(64);
    client.launch(known, 16, buffer);
    cl_event gate = clCreateUserEvent(client.context, nullptr);
    const auto launchBoth = [](cl_event, cl_int, void*) {
        client.launch(known, 16, buffer);
        fresh = clCreateKernel(program, "twice", nullptr); // Made earlier, its twin could be ready by now.
        client.launch(fresh, 16, buffer);
        ++callbacksRun;
    };
    check(clSetEventCallback(gate, CL_COMPLETE, launchBoth, nullptr));
    check(clSetUserEventStatus(gate, CL_COMPLETE));
    awaitCallbacks(1);
    expect(client.read(buffer, 15) == 14);
    check(clReleaseEvent(gate));
    check(clReleaseMemObject(buffer));
    check(clReleaseKernel(known));
    check(clReleaseKernel(fresh));
    check(clReleaseProgram(program));
}

void nativeKernel() {
    const Client client;
    static std::array<int, 2048> zeros;
    cl_mem buffer = client.buffer(sizeof zeros, 0, zeros.data()), argument = buffer;
    const void* place = static_cast<const void*>(&argument);
    const auto fill = [](void* arguments) { std::fill_n(*static_cast<int**>(arguments), zeros.size(), 5); };
    check(clEnqueueNativeKernel(client.queue, fill, static_cast<void*>(&argument), sizeof(cl_mem), 1, &buffer,
                                &place, 0, nullptr, nullptr));
    expect(client.read(buffer, 0) == 5 && client.read(buffer, zeros.size() - 1) == 5);
    check(clReleaseMemObject(buffer));
}

/// PoCL returns a handle from the call that fails.
void gpuOrElseCpu() {
    const Client client;
    const std::array<cl_context_properties, 3> properties{
        CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(client.platform)};
    cl_int status = CL_SUCCESS;
    cl_context context =
        clCreateContextFromType(properties.data(), CL_DEVICE_TYPE_GPU, nullptr, nullptr, &status);
    if (status != CL_SUCCESS)
        context = clCreateContextFromType(properties.data(), CL_DEVICE_TYPE_CPU, nullptr, nullptr, nullptr);
    check(clReleaseContext(context));
}

void launchOfNothing() {
    const Client client(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_kernel fill = client.kernel(fillSource);
    cl_mem buffer = client.buffer(1024);
    const int zero = 0;
    check(clEnqueueFillBuffer(client.queue, buffer, &zero, sizeof zero, 0, 1024, 0, nullptr, nullptr));
    client.launch(fill, 0, buffer);
    check(clFinish(client.queue));
    check(clReleaseMemObject(buffer));
    check(clReleaseKernel(fill));
}

/// Drivers give a new program the address of a released one, which --sanitize knows as destroyed.
void linkCallbacksAtReusedAddresses() {
    const Client client;
    const char* source = fillSource;
    cl_program compiled = clCreateProgramWithSource(client.context, 1, &source, nullptr, nullptr);
    check(clCompileProgram(compiled, 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr));
    const auto linked = [](cl_program program, void*) {
        expect(ask<cl_uint>(clGetProgramInfo, program, CL_PROGRAM_NUM_DEVICES) == 1);
        ++callbacksRun;
    };
    for (int round = 1; round <= 3; ++round) {
        std::array<cl_program, 200> earlier{};
        for (cl_program& program : earlier)
            program = clCreateProgramWithSource(client.context, 1, &source, nullptr, nullptr);
        for (cl_program program : earlier)
            check(clReleaseProgram(program));
        cl_program whole =
            clLinkProgram(client.context, 0, nullptr, "", 1, &compiled, linked, nullptr, nullptr);
        awaitCallbacks(round);
        check(clReleaseProgram(whole));
    }
    check(clReleaseProgram(compiled));
}

bool otherThreadsSleep() {
    int awake = 0;
    for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
        std::string line;
        std::getline(std::ifstream(thread.path() / "stat"), line);
        awake += line.find(") S ") == std::string::npos;
    }
    return awake == 1;
}

/// The child runs its exit handlers, and so a leak checker's, which needs every lock of the allocator. The
/// driver's threads are left to fall asleep first, so only a layer's own can hold one.
void forkAndExit() {
    const Client client;
    cl_mem buffer = client.buffer(1024);
    const int zero = 0;
    cl_event filled = nullptr;
    check(clEnqueueFillBuffer(client.queue, buffer, &zero, sizeof zero, 0, 1024, 0, nullptr, &filled));
    check(clFlush(client.queue));
    while (ask<cl_int>(clGetEventInfo, filled, CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_COMPLETE ||
           !otherThreadsSleep())
        usleep(1000);
    check(clWaitForEvents(1, &filled));
    if (fork() == 0) {
        alarm(60);
        std::exit(0);
    }
    int status = 1;
    wait(&status);
    expect(status == 0);
    check(clReleaseEvent(filled));
    check(clReleaseMemObject(buffer));
}

void latin1Source() {
    const Client client;
    check(clReleaseKernel(client.kernel("kernel void k() {} // \xa9 M\xfc")));
}

} // namespace

int main(int argc, char** argv) {
    return play(argc, argv,
                {{"release-in-build-callback", releaseInBuildCallback},
                 {"destructors-while-a-kernel-runs", destructorsWhileAKernelRuns},
                 {"destructor-after-a-released-event", destructorAfterAReleasedEvent},
                 {"submitted-callback", submittedCallback},
                 {"launches-in-a-callback", launchesInACallback},
                 {"native-kernel", nativeKernel},
                 {"gpu-or-else-cpu", gpuOrElseCpu},
                 {"launch-of-nothing", launchOfNothing},
                 {"link-callbacks-at-reused-addresses", linkCallbacksAtReusedAddresses},
                 {"fork-and-exit", forkAndExit},
                 {"latin-1-source", latin1Source}});
}
