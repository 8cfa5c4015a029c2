/* Lets a rod cool for 10,000 steps. The kernel is quick, but the loop around it leaves the device idle. */
#include "set_up.h"

enum { cells = 4096, steps = 10000 };

static const char* source = "kernel void cool(global float* rod) { rod[get_global_id(0)] *= 0.9999f; }\n";
static float temperatures[cells];

static void advance(Setup cl) {
    const size_t items = cells;
    clEnqueueNDRangeKernel(cl.queue, cl.kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
    clFinish(cl.queue); /* The first fix: remove this. The queue keeps the steps in order. */
}

/* The second fix: remove this. The data can stay on the device. */
static void synchronize(Setup cl, cl_mem rod) {
    clEnqueueReadBuffer(cl.queue, rod, CL_TRUE, 0, sizeof temperatures, temperatures, 0, NULL, NULL);
    clEnqueueWriteBuffer(cl.queue, rod, CL_TRUE, 0, sizeof temperatures, temperatures, 0, NULL, NULL);
}

static void simulate(Setup cl, cl_mem rod) {
    clSetKernelArg(cl.kernel, 0, sizeof rod, &rod);
    for (int step = 0; step < steps; step++) {
        if (step % 2 == 0)
            synchronize(cl, rod);
        advance(cl);
    }
}

int main(void) {
    for (int i = 0; i < cells; i++)
        temperatures[i] = 100;
    const Setup cl = set_up(source, "cool");
    cl_mem rod = clCreateBuffer(cl.context, CL_MEM_COPY_HOST_PTR, sizeof temperatures, temperatures, NULL);
    simulate(cl, rod);
    clEnqueueReadBuffer(cl.queue, rod, CL_TRUE, 0, sizeof temperatures, temperatures, 0, NULL, NULL);
    printf("The rod has cooled to %.1f degrees.\n", temperatures[0]);
    clReleaseMemObject(rod);
    tear_down(cl);
    return 0;
}
