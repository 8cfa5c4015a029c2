/* A kernel that asks for a column and a row is launched in one dimension, so its row is always 0. */
#include "../case.h"

enum { SIDE = 34, INNER = SIDE - 2 };
static const char *source =
    "kernel void inner_sums(global const int *in, global int *out, int side) {\n"
    "    int x = get_global_id(0);\n"
    "    int y = get_global_id(1); /* GUILTY */\n"
    "    int centre = (y + 1) * side + x + 1;\n"
    "    out[y * get_global_size(0) + x] = in[centre - side] + in[centre + side];\n"
    "}\n";

int main(int argc, char **argv)
{
    Case c = case_open(case_is_fixed(argc, argv), 0);
    static cl_int grid[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        grid[i] = i;
    cl_int side = SIDE;
    cl_uint dimensions = c.fixed ? 2 : 1;
    size_t global[] = {c.fixed ? INNER : INNER * INNER, INNER};
    cl_kernel kernel = case_kernel(c, source, "inner_sums");
    cl_mem in = case_buffer(c, sizeof grid, grid);
    cl_mem out = case_buffer(c, INNER * INNER * sizeof(cl_int), NULL);
    CHECK(clSetKernelArg(kernel, 0, sizeof in, &in));
    CHECK(clSetKernelArg(kernel, 1, sizeof out, &out));
    CHECK(clSetKernelArg(kernel, 2, sizeof side, &side));
    CHECK(clEnqueueNDRangeKernel(c.queue, kernel, dimensions, NULL, global, NULL, 0, NULL, NULL)); /* FAULT */
    case_expect(case_read_int(c, out, INNER), 2 * (2 * SIDE + 1));

    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return case_close(c);
}
