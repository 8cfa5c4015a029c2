// service SCENE N: a long-running program whose rounds make and drop objects of every kind.
#include "tests/programs/capture/client.h"

#include <array>
#include <vector>

#include <poll.h>

namespace {

constexpr size_t items = 256, bytes = items * sizeof(int);

long length() {
    return std::stol(commandLine[2]);
}

void releaseWhenOver(cl_event event, cl_int /*state*/, void* /*data*/) {
    check(clReleaseEvent(event));
}

struct Service : Client {
    cl_command_queue second = clCreateCommandQueue(context, device, 0, nullptr);
    cl_kernel add = kernel("kernel void add(global const int* a, global int* b, int n) {"
                           "    b[get_global_id(0)] = a[get_global_id(0)] + n; }");
    cl_mem carried = buffer(bytes);
    cl_mem staging = buffer(bytes);
    void* mapped = nullptr;
    cl_event previous = nullptr;

    Service() {
        const int zero = 0;
        for (cl_mem memory : {carried, staging})
            check(clEnqueueFillBuffer(queue, memory, &zero, sizeof zero, 0, bytes, 0, nullptr, nullptr));
        check(clFinish(queue));
    }
    ~Service() {
        unmap();
        check(clFinish(second));
        check(clReleaseEvent(previous));
        check(clReleaseMemObject(carried));
        check(clReleaseMemObject(staging));
        check(clReleaseKernel(add));
        check(clReleaseCommandQueue(second));
    }

    void unmap() {
        if (mapped)
            check(clEnqueueUnmapMemObject(queue, staging, mapped, 0, nullptr, nullptr));
    }

    /// The next round reads what this one wrote, waits for its event, and ends its mapping.
    void round(int number) {
        cl_mem whole = buffer(2 * bytes), result = subBuffer(whole, bytes, bytes);
        check(clReleaseMemObject(whole));
        check(clSetKernelArg(add, 0, sizeof(cl_mem), static_cast<void*>(&carried)));
        check(clSetKernelArg(add, 1, sizeof(cl_mem), static_cast<void*>(&result)));
        check(clSetKernelArg(add, 2, sizeof number, &number));
        cl_event computed = nullptr, copied = nullptr;
        check(clEnqueueNDRangeKernel(queue, add, 1, nullptr, &items, nullptr, previous ? 1 : 0,
                                     previous ? &previous : nullptr, &computed));
        check(clFlush(queue));
        check(clEnqueueCopyBuffer(second, result, carried, 0, 0, bytes, 1, &computed, &copied));
        check(clSetEventCallback(computed, CL_COMPLETE, releaseWhenOver, nullptr));
        check(clRetainMemObject(result));
        check(clWaitForEvents(1, &copied));
        if (previous)
            check(clReleaseEvent(previous));
        previous = copied;
        check(clReleaseMemObject(result));
        check(clReleaseMemObject(carried));
        carried = result;

        unmap();
        mapped =
            clEnqueueMapBuffer(queue, staging, CL_TRUE, CL_MAP_WRITE, 0, bytes, 0, nullptr, nullptr, nullptr);
        // It is never used, so all rounds together must stay below what unused-buffer reports.
        void* shared = clSVMAlloc(context, CL_MEM_READ_WRITE, sizeof(int), 0);
        check(clEnqueueSVMFree(queue, 1, &shared, nullptr, nullptr, 0, nullptr, nullptr));
    }

    void leak() {
        cl_event lost = nullptr;
        check(clEnqueueMarkerWithWaitList(queue, 0, nullptr, &lost)); // leaks an event
        buffer(64);                                                   // leaks a buffer
    }
};

/// N rounds, every tenth of which leaks.
void rounds() {
    Service service;
    for (int number = 0; number < length(); ++number) {
        service.round(number);
        if (number % 10 == 0)
            service.leak();
    }
}

/// Rounds until standard input ends, the first N of which leak. Says when it is under way.
void untilTold() {
    Service service;
    pollfd input{0, POLLIN, 0};
    for (int number = 0; number < length() || poll(&input, 1, 1) == 0; ++number) {
        service.round(number);
        if (number < length())
            service.leak();
        if (number == length())
            std::fputs("serving\n", stderr);
    }
}

/// N times, piles up buffers over many waits and then releases them all.
void sawtooth() {
    const Client client;
    std::array<int, 16> data{};
    for (int tooth = 0; tooth < length(); ++tooth) {
        std::vector<cl_mem> pile;
        while (pile.size() < 1500) {
            pile.push_back(client.buffer(sizeof data, 0, data.data()));
            if (pile.size() % 20 == 0)
                client.read(pile.back(), 0);
        }
        for (cl_mem buffer : pile)
            check(clReleaseMemObject(buffer));
    }
}

/// Rank R of an MPI job launches N * (R + 1) kernels. Every rank leaks, and only rank 1 makes a call fail.
void ranked() {
    const char* given = std::getenv("OMPI_COMM_WORLD_RANK");
    const int rank = std::stoi(given ? given : "0");
    Service service;
    for (int number = 0; number < length() * (rank + 1); ++number)
        service.round(number);
    service.leak();
    if (rank == 1)
        clSetKernelArg(service.add, 7, sizeof rank, &rank);
}

} // namespace

int main(int argc, char** argv) {
    expect(argc == 3);
    return play(argc, argv,
                {{"rounds", rounds}, {"until-told", untilTold}, {"sawtooth", sawtooth}, {"ranked", ranked}});
}
