// Programs that are hard to follow as processes, or that use what clscope does not trace.
#include "tests/programs/capture/client.h"

#include <unistd.h>

#include <array>
#include <barrier>
#include <csignal>
#include <thread>
#include <vector>

namespace {

void writeOnce(const Client& client, bool leak = false) {
    std::array<int, 64> values{};
    cl_mem buffer = client.buffer(sizeof values);
    check(clEnqueueWriteBuffer(client.queue, buffer, CL_TRUE, 0, sizeof values, values.data(), 0, nullptr,
                               nullptr));
    if (!leak)
        check(clReleaseMemObject(buffer));
}

void leakSlowly() {
    const Client client;
    writeOnce(client, true);
    usleep(1'000'000);
}

void lateDaemon() {
    expect(daemon(1, 0) == 0);
    usleep(300'000);
    writeOnce(Client(), true);
}

void crowd() {
    constexpr int threadCount = 1030;
    const Client client;
    std::barrier allHaveCalled(threadCount);
    std::vector<std::jthread> threads;
    threads.reserve(threadCount);
    for (int i = 0; i < threadCount; ++i)
        threads.emplace_back([&] {
            check(clFlush(client.queue));
            allHaveCalled.arrive_and_wait();
        });
}

/// Says each time that it has been interrupted, and ends well after the third.
void handlesInterrupts() {
    static volatile std::sig_atomic_t interrupts = 0;
    std::signal(SIGINT, [](int) { interrupts = interrupts + 1; });
    const Client client;
    for (int seen = -1; seen < 3; usleep(1000)) {
        writeOnce(client);
        if (seen < interrupts) {
            std::printf("%d\n", ++seen);
            std::fflush(stdout);
        }
    }
}

void hangsAndHandlesInterrupts() {
    std::signal(SIGINT, [](int) { expect(write(STDOUT_FILENO, "handled\n", 8) > 0); });
    const Client client;
    cl_event never = clCreateUserEvent(client.context, nullptr);
    std::puts("waiting");
    std::fflush(stdout);
    clWaitForEvents(1, &never);
}

/// Reads memory that nothing wrote, after looking up or calling an extension of tests/capture/other_layer.
void unknownExtension() {
    const Client client;
    using Enqueue = cl_int (*)(cl_command_queue, cl_mem);
    const auto enqueue = reinterpret_cast<Enqueue>(
        clGetExtensionFunctionAddressForPlatform(client.platform, "clEnqueueSomethingNewXYZ"));
    expect(enqueue);
    cl_mem buffer = client.buffer(64);
    if (commandLine[2])
        expect(enqueue(client.queue, buffer) == 42);
    client.read(buffer, 0);
    check(clReleaseMemObject(buffer));
}

} // namespace

int main(int argc, char** argv) {
    return play(argc, argv,
                {{"leak", [] { writeOnce(Client(), true); }},
                 {"leak-slowly", leakSlowly},
                 {"late-daemon", lateDaemon},
                 {"crowd", crowd},
                 {"handles-interrupts", handlesInterrupts},
                 {"hangs-and-handles-interrupts", hangsAndHandlesInterrupts},
                 {"unknown-extension", unknownExtension}});
}
