/* The kernel gives each cell a whole group, but the launch gives each cell one work-item, so most cells are never computed. */
#include "../case.h"

enum { CELLS = 128, POINTS = 64 };
static const char *source =
    "kernel void weigh(global const int *density, global int *mass) {\n"
    "    int at = get_group_id(0) * 64 + get_local_id(0);\n"
    "    mass[at] = 3 * density[at];\n"
    "}\n";

int main(int argc, char **argv)
{
    Case c = case_open(case_is_fixed(argc, argv), 0);
    static cl_int density[CELLS * POINTS], mass[CELLS * POINTS];
    for (int i = 0; i < CELLS * POINTS; i++)
        density[i] = i + 1;
    size_t local = POINTS, global = c.fixed ? CELLS * local : (CELLS + local - 1) / local * local;
    cl_kernel kernel = case_kernel(c, source, "weigh");
    cl_mem in = case_buffer(c, sizeof density, density);
    cl_mem out = case_buffer(c, sizeof mass, NULL);
    CHECK(clSetKernelArg(kernel, 0, sizeof in, &in));
    CHECK(clSetKernelArg(kernel, 1, sizeof out, &out));
    CHECK(clEnqueueNDRangeKernel(c.queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL));
    CHECK(clEnqueueReadBuffer(c.queue, out, CL_TRUE, 0, sizeof mass, mass, 0, NULL, NULL)); /* FAULT */
    case_expect(mass[CELLS * POINTS - 1], 3 * CELLS * POINTS);

    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return case_close(c);
}
