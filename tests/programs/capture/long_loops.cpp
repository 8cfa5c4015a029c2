// long_loops SCENE STEPS [STEP]: loops of short launches, for what clscope does differently once they go on.
#include "tests/programs/capture/client.h"

#include <array>
#include <thread>
#include <vector>

namespace {

int numberAt(int place) {
    return std::stoi(commandLine[place]);
}

constexpr size_t fewItems = 64;

/// Each launch gives an event, and the result depends on their order.
void ownEvents() {
    const Client client;
    cl_kernel kernel = client.kernel(
        "kernel void k(global uint* a, uint step) { a[get_global_id(0)] = a[get_global_id(0)] * 3 + step; }");
    std::array<cl_uint, fewItems> zeros{};
    cl_mem values = client.buffer(sizeof zeros, 0, zeros.data());
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<void*>(&values)));
    cl_uint wanted = 0;
    for (cl_uint step = 0, steps = numberAt(2); step < steps; ++step) {
        cl_event done = nullptr;
        check(clRetainCommandQueue(client.queue));
        check(clSetKernelArg(kernel, 1, sizeof step, &step));
        check(
            clEnqueueNDRangeKernel(client.queue, kernel, 1, nullptr, &fewItems, nullptr, 0, nullptr, &done));
        check(clReleaseCommandQueue(client.queue));
        wanted = wanted * 3 + step;
        expect(ask<cl_command_queue>(clGetEventInfo, done, CL_EVENT_COMMAND_QUEUE) == client.queue);
        if (step % 100 == 49) {
            check(clWaitForEvents(1, &done));
            cl_ulong end = 0;
            expect(clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr) ==
                   CL_PROFILING_INFO_NOT_AVAILABLE);
        } else if (step % 100 == 99) {
            check(clFinish(client.queue));
            expect(ask<cl_int>(clGetEventInfo, done, CL_EVENT_COMMAND_EXECUTION_STATUS) == CL_COMPLETE);
        }
        check(clReleaseEvent(done));
    }
    expect(static_cast<cl_uint>(client.read(values, 0)) == wanted);
    check(clReleaseMemObject(values));
    check(clReleaseKernel(kernel));
}

/// Two threads share an in-order queue, and rely on its launches never running side by side.
void sharedQueue() {
    const Client client;
    std::array<int, fewItems> zeros{};
    cl_mem values = client.buffer(sizeof zeros, 0, zeros.data());
    const auto work = [&] {
        cl_kernel kernel = client.kernel("kernel void k(global int* a) { a[get_global_id(0)] += 1; }");
        check(clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<void*>(&values)));
        for (int step = 0; step < numberAt(2); ++step) {
            cl_event done = nullptr;
            check(clEnqueueNDRangeKernel(client.queue, kernel, 1, nullptr, &fewItems, nullptr, 0, nullptr,
                                         &done));
            if (step % 16 == 0)
                check(clWaitForEvents(1, &done));
            check(clReleaseEvent(done));
        }
        check(clReleaseKernel(kernel));
    };
    std::thread other(work);
    work();
    other.join();
    expect(client.read(values, 0) == 2 * numberAt(2));
    check(clReleaseMemObject(values));
}

void handOver(cl_command_queue from, cl_command_queue to) {
    cl_event done = nullptr;
    check(clEnqueueMarkerWithWaitList(from, 0, nullptr, &done));
    check(clFlush(from));
    check(clEnqueueBarrierWithWaitList(to, 1, &done, nullptr));
    check(clReleaseEvent(done));
}

/// Two queues take turns at buffers of several types. At STEP a kernel writes NaN, and past its buffer's end.
void twoQueues() {
    constexpr size_t items = 1001;
    const Client client;
    cl_command_queue second = clCreateCommandQueue(client.context, client.device, 0, nullptr);
    cl_kernel stir = client.kernel(
        "kernel void stir(global float* a, global float* b, global short* c, global long* d, int step) {"
        "int i = get_global_id(0); a[i] = i % 7 * step; b[i] = -0.5f * i; c[i] = i - step; d[i] = (long)step "
        "<< 40; }");
    cl_kernel spill = client.kernel(
        "kernel void spill(global float* a, int isBad) {"
        "int i = get_global_id(0); a[i] += 1; if (isBad && i == 1000) a[i] = a[i + 3] = NAN; }");
    const std::array buffers{client.buffer(4 * items), client.buffer(4 * items), client.buffer(2 * items),
                             client.buffer(8 * items)};
    for (int step = 1; step <= numberAt(2); ++step) {
        for (int again = 0; again < 4; ++again)
            client.launch(stir, items, buffers[0], buffers[1], buffers[2], buffers[3], step);
        handOver(client.queue, second);
        const int isBad = step == numberAt(3) ? 1 : 0;
        check(clSetKernelArg(spill, 0, sizeof(cl_mem), static_cast<const void*>(buffers.data())));
        check(clSetKernelArg(spill, 1, sizeof isBad, &isBad));
        check(clEnqueueNDRangeKernel(second, spill, 1, nullptr, &items, nullptr, 0, nullptr, nullptr));
        handOver(second, client.queue);
        if (step % 10 == 0)
            check(clFinish(client.queue));
    }
    check(clFinish(client.queue));
    check(clReleaseCommandQueue(second));
    for (cl_mem buffer : buffers)
        check(clReleaseMemObject(buffer));
    check(clReleaseKernel(stir));
    check(clReleaseKernel(spill));
}

/// Updates 40 MiB in place. At STEP it makes NaN, and the next step mends that.
void largeBuffer() {
    constexpr size_t items = 10 << 20;
    const Client client;
    cl_kernel kernel =
        client.kernel("kernel void k(global float* a, int step, int bad) {"
                      "int i = get_global_id(0); a[i] = step == bad && i == 77 ? NAN : i % 1000 * step; }");
    cl_mem values = client.buffer(4 * items, CL_MEM_WRITE_ONLY);
    for (int step = 1; step <= numberAt(2); ++step) {
        client.launch(kernel, items, values, step, numberAt(3));
        check(clFinish(client.queue));
    }
    check(clReleaseMemObject(values));
    check(clReleaseKernel(kernel));
}

constexpr const char* heavySource =
    "kernel void heavy(global uint* a, int rounds) {"
    "uint v = a[0]; for (int i = 0; i < rounds; i++) v = (v ^ v >> 7) * 2654435761u; a[0] = v; }";

/// A loop of launches that take no time, and then one of a tenth as many that do.
void twoLoops() {
    const Client client;
    cl_kernel heavy = client.kernel(heavySource);
    std::array<int, 2> zeros{};
    cl_mem values = client.buffer(sizeof zeros, 0, zeros.data());
    for (int step = 0; step < 10 * numberAt(2); ++step)
        client.launch(heavy, 1, values, 1);
    check(clFinish(client.queue));
    for (int step = 0; step < numberAt(2); ++step)
        client.launch(heavy, 1, values, 20'000'000);
    check(clFinish(client.queue));
    check(clReleaseMemObject(values));
    check(clReleaseKernel(heavy));
}

/// A launch of some tens of microseconds and a far shorter one, and a pause at STEP.
void unevenSteps() {
    const Client client;
    cl_kernel heavy = client.kernel(heavySource);
    cl_kernel light = client.kernel("kernel void light(global uint* a) { a[1]++; }");
    std::array<int, 2> zeros{};
    cl_mem values = client.buffer(sizeof zeros, 0, zeros.data());
    for (int step = 1; step <= numberAt(2); ++step) {
        client.launch(heavy, 1, values, 40'000);
        client.launch(light, 1, values);
        check(clFinish(client.queue));
        if (step == numberAt(3))
            std::this_thread::sleep_for(std::chrono::milliseconds(300));
    }
    check(clReleaseMemObject(values));
    check(clReleaseKernel(heavy));
    check(clReleaseKernel(light));
}

} // namespace

int main(int argc, char** argv) {
    return play(argc, argv,
                {{"own-events", ownEvents},
                 {"shared-queue", sharedQueue},
                 {"two-queues", twoQueues},
                 {"large-buffer", largeBuffer},
                 {"two-loops", twoLoops},
                 {"uneven-steps", unevenSteps}});
}
