// own_memory WAY KIND: takes its own memory away as soon as it has learnt, in that way, that the command
// which wrote it is over. Any later access ends the process.
#include "tests/programs/capture/client.h"

#include <sched.h>
#include <semaphore.h>
#include <sys/mman.h>

namespace {

constexpr size_t count = 1 << 22, bytes = 4 * count;

struct Round {
    const Client& client;
    cl_command_queue other;
    cl_event event;
};

cl_int stateOf(cl_event event) {
    return ask<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

void byCallback(const Round& round) {
    static sem_t ended;
    static cl_event expected;
    expected = round.event;
    sem_init(&ended, 0, 0);
    const auto onEnd = [](cl_event event, cl_int state, void*) {
        expect(event == expected && state == CL_COMPLETE);
        sem_post(&ended);
    };
    check(clSetEventCallback(round.event, CL_COMPLETE, onEnd, nullptr));
    sem_wait(&ended);
    expect(stateOf(round.event) == CL_COMPLETE);
}

void byDependentCommand(const Round& round) {
    cl_event marker = nullptr;
    check(clEnqueueMarkerWithWaitList(round.other, 1, &round.event, &marker));
    check(clFlush(round.other));
    byCallback({round.client, round.other, marker});
    check(clReleaseEvent(marker));
}

void byStatus(const Round& round) {
    while (stateOf(round.event) != CL_COMPLETE)
        sched_yield();
}

void byTimes(const Round& round) {
    for (cl_ulong end = 0; clGetEventProfilingInfo(round.event, CL_PROFILING_COMMAND_END, sizeof end, &end,
                                                   nullptr) != CL_SUCCESS;)
        sched_yield();
}

void byWait(const Round& round) {
    check(clWaitForEvents(1, &round.event));
}

void protect(void* memory, int access) {
    constexpr size_t page = 4096;
    const size_t first = (reinterpret_cast<size_t>(memory) + page) / page * page;
    expect(mprotect(reinterpret_cast<void*>(first), bytes - page, access) == 0);
}

} // namespace

int main(int argc, char** argv) {
    expect(argc == 3);
    const std::string way = argv[1], kind = argv[2];
    const std::map<std::string, void (*)(const Round&)> ways{{"callback", byCallback},
                                                             {"dependent", byDependentCommand},
                                                             {"status", byStatus},
                                                             {"times", byTimes},
                                                             {"wait", byWait}};
    const Client client(CL_QUEUE_PROFILING_ENABLE |
                        (kind == "unordered" ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0));
    cl_command_queue other = clCreateCommandQueue(client.context, client.device, 0, nullptr);
    cl_kernel first = client.kernel("kernel void first(global float* v) { v[0] = 1; }");
    for (int i = 0; i < 3; ++i) {
        void* memory = kind == "svm"
                           ? clSVMAlloc(client.context, CL_MEM_READ_WRITE, bytes, 0)
                           : mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        cl_mem buffer = kind == "svm"
                            ? nullptr
                            : clCreateBuffer(client.context, CL_MEM_USE_HOST_PTR, bytes, memory, nullptr);
        cl_mem part = kind == "sub-buffer" ? subBuffer(buffer, 4096, bytes - 4096) : nullptr;
        check(kind == "svm" ? clSetKernelArgSVMPointer(first, 0, memory)
                            : clSetKernelArg(first, 0, sizeof buffer, part ? &part : &buffer));
        const size_t one = 1;
        cl_event event = nullptr;
        if (way == "refused") {
            const size_t tooMany = 1 << 30;
            expect(clEnqueueNDRangeKernel(client.queue, first, 1, nullptr, &tooMany, &tooMany, 0, nullptr,
                                          nullptr) != CL_SUCCESS);
        } else {
            check(clEnqueueNDRangeKernel(client.queue, first, 1, nullptr, &one, nullptr, 0, nullptr, &event));
            check(clFlush(client.queue));
        }
        if (way == "enqueued-free") {
            check(clEnqueueSVMFree(other, 1, &memory, nullptr, nullptr, 1, &event, nullptr));
            check(clFinish(other));
        } else if (event) {
            ways.at(way)({client, other, event});
        }
        for (cl_mem object : {part, buffer})
            if (object)
                check(clReleaseMemObject(object));
        if (way != "enqueued-free")
            protect(memory, PROT_NONE);
        check(clFinish(client.queue));
        if (way != "enqueued-free" && kind == "svm") {
            protect(memory, PROT_READ | PROT_WRITE);
            clSVMFree(client.context, memory);
        }
        if (event)
            check(clReleaseEvent(event));
    }
    check(clReleaseKernel(first));
    check(clReleaseCommandQueue(other));
}
