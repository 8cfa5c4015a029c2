/* The global size is rounded up. The store is guarded, but the load into local memory is not. */
#include "../case.h"

enum { N = 1000, GROUP = 64, ROUNDED = 1024 };
static const char *source =
    "kernel void delta(global const int *in, global int *out, int n) {\n"
    "    local int tile[64];\n"
    "    int i = get_global_id(0), l = get_local_id(0);\n"
    "    tile[l] = in[i]; /* GUILTY */\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    if (i < n) out[i] = tile[l] - tile[0];\n"
    "}\n";
static const char *fixed_source =
    "kernel void delta(global const int *in, global int *out, int n) {\n"
    "    local int tile[64];\n"
    "    int i = get_global_id(0), l = get_local_id(0);\n"
    "    tile[l] = i < n ? in[i] : 0;\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    if (i < n) out[i] = tile[l] - tile[0];\n"
    "}\n";

int main(int argc, char **argv)
{
    Case c = case_open(case_is_fixed(argc, argv), 0);
    static cl_int values[N];
    for (int i = 0; i < N; i++)
        values[i] = 3 * i;
    cl_int n = N;
    size_t global = ROUNDED, local = GROUP;
    cl_kernel kernel = case_kernel(c, c.fixed ? fixed_source : source, "delta");
    cl_mem in = case_buffer(c, sizeof values, values);
    cl_mem out = case_buffer(c, sizeof values, NULL);
    CHECK(clSetKernelArg(kernel, 0, sizeof in, &in));
    CHECK(clSetKernelArg(kernel, 1, sizeof out, &out));
    CHECK(clSetKernelArg(kernel, 2, sizeof n, &n));
    CHECK(clEnqueueNDRangeKernel(c.queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL)); /* FAULT */
    CHECK(clEnqueueReadBuffer(c.queue, out, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
    int wrong = 0;
    for (int i = 0; i < N; i++)
        wrong += values[i] != 3 * (i % GROUP);
    case_expect(wrong, 0);

    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return case_close(c);
}
