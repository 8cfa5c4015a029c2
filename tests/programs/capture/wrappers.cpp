// Reaches OpenCL through functions that only pass a call on, and through others that do work of their own.
#include "tests/programs/capture/client.h"

namespace {

constexpr size_t items = 16;

void go(const Client& client, cl_kernel kernel, size_t count) {
    cl_event done = nullptr;
    check(clEnqueueNDRangeKernel(client.queue, kernel, 1, nullptr, &count, nullptr, 0, nullptr, &done));
    check(clWaitForEvents(1, &done)); // WAITS
    check(clReleaseEvent(done));
}

void goOverAll(const Client& client, cl_kernel kernel) {
    go(client, kernel, items);
}

void stage(const Client& client, cl_kernel first, cl_kernel second) {
    goOverAll(client, first);  // SITE first
    goOverAll(client, second); // SITE second
}

// Its name says nothing: it always runs the same kernel.
void launch(const Client& client, cl_kernel kernel) {
    check(clEnqueueTask(client.queue, kernel, 0, nullptr, nullptr)); // SITE third
    check(clFinish(client.queue));
}

void fetch(const Client& client, cl_mem buffer) {
    int value = 0;
    clEnqueueReadBuffer(client.queue, buffer, CL_TRUE, 128, 4, &value, 0, nullptr, nullptr); // INSIDE
}

} // namespace

int main() {
    const Client client;
    cl_kernel first = client.kernel("kernel void first() {}");
    cl_kernel second = client.kernel("kernel void second() {}");
    cl_kernel third = client.kernel("kernel void third() {}");
    cl_mem large = client.buffer(256);
    cl_mem small = client.buffer(64); // CREATES
    stage(client, first, second);
    launch(client, third);
    stage(client, first, second);
    launch(client, third);
    fetch(client, large);
    fetch(client, small); // FAILS
    for (cl_kernel kernel : {first, second, third})
        check(clReleaseKernel(kernel));
    for (cl_mem buffer : {large, small})
        check(clReleaseMemObject(buffer));
}
