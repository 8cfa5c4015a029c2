/* Spreads heat over a plate, with a time step that grows until the method is unstable and the result is NaN.
 */
#include "set_up.h"

enum { side = 128, steps = 400 };

static const char* source =
    "typedef struct { float dt; int side; } Step;\n"
    "kernel void spread(global const float* in, global float* out, Step step) {\n"
    "    int x = get_global_id(0), y = get_global_id(1), n = step.side, last = n - 1;\n"
    "    float around = in[y * n + max(x - 1, 0)] + in[y * n + min(x + 1, last)] +\n"
    "                   in[max(y - 1, 0) * n + x] + in[min(y + 1, last) * n + x];\n"
    "    out[y * n + x] = in[y * n + x] + step.dt * (around - 4 * in[y * n + x]);\n"
    "}\n";
static float plate[side][side];

int main(void) {
    for (int y = 40; y < 70; y++)
        for (int x = 50; x < 90; x++)
            plate[y][x] = 100;
    const Setup cl = set_up(source, "spread");
    cl_mem now = clCreateBuffer(cl.context, CL_MEM_COPY_HOST_PTR, sizeof plate, plate, NULL);
    cl_mem next = clCreateBuffer(cl.context, CL_MEM_READ_WRITE, sizeof plate, NULL, NULL);
    struct {
        cl_float dt;
        cl_int side;
    } step = {0.05F, side};
    const size_t grid[] = {side, side};
    for (int i = 0; i < steps; i++) {
        step.dt *= 1.008F; /* The fix: keep it at or below 0.25. */
        clSetKernelArg(cl.kernel, 0, sizeof now, &now);
        clSetKernelArg(cl.kernel, 1, sizeof next, &next);
        clSetKernelArg(cl.kernel, 2, sizeof step, &step);
        clEnqueueNDRangeKernel(cl.queue, cl.kernel, 2, NULL, grid, NULL, 0, NULL, NULL);
        cl_mem done = next;
        next = now;
        now = done;
    }
    clEnqueueReadBuffer(cl.queue, now, CL_TRUE, 0, sizeof plate, plate, 0, NULL, NULL);
    printf("The middle of the plate is at %.1f degrees.\n", plate[side / 2][side / 2]);
    clReleaseMemObject(now);
    clReleaseMemObject(next);
    tear_down(cl);
    return 0;
}
