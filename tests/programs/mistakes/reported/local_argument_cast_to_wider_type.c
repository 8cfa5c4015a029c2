/* A local argument of floats is used as float2, though a device need only align it for float. */
#include "../case.h"

enum { GROUP = 64, N = 2 * GROUP };
static const char *source =
    "kernel void reverse_pairs(global float2 *v, local float *scratch) {\n"
    "    local float2 *pairs = (local float2 *)scratch;\n"
    "    int l = get_local_id(0);\n"
    "    pairs[l] = v[l]; /* GUILTY */\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    v[l] = pairs[63 - l];\n"
    "}\n";
static const char *fixed_source =
    "kernel void reverse_pairs(global float2 *v, local float2 *scratch) {\n"
    "    local float2 *pairs = scratch;\n"
    "    int l = get_local_id(0);\n"
    "    pairs[l] = v[l];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    v[l] = pairs[63 - l];\n"
    "}\n";

int main(int argc, char **argv)
{
    Case c = case_open(case_is_fixed(argc, argv), 0);
    static cl_float values[N];
    for (int i = 0; i < N; i++)
        values[i] = i;
    size_t size = GROUP;
    cl_kernel kernel = case_kernel(c, c.fixed ? fixed_source : source, "reverse_pairs");
    cl_mem buffer = case_buffer(c, sizeof values, values);
    CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    CHECK(clSetKernelArg(kernel, 1, sizeof values, NULL));
    CHECK(clEnqueueNDRangeKernel(c.queue, kernel, 1, NULL, &size, &size, 0, NULL, NULL)); /* FAULT */
    CHECK(clEnqueueReadBuffer(c.queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
    case_expect(values[0], N - 2);

    CHECK(clReleaseMemObject(buffer));
    CHECK(clReleaseKernel(kernel));
    return case_close(c);
}
