/* Work-items that have converged leave a loop whose barriers the others still reach. */
#include "../case.h"

enum { N = 64, GROUP = 32, ROUNDS = 4 };
static const char *source =
    "kernel void relax(global const int *rounds, global int *out) {\n"
    "    local int pull;\n"
    "    int i = get_global_id(0), sum = 0;\n"
    "    for (int r = 0; r < 4; r++) {\n"
    "        if (r >= rounds[i]) break;\n"
    "        if (get_local_id(0) == 0) pull = r + 1;\n"
    "        barrier(CLK_LOCAL_MEM_FENCE); /* GUILTY */\n"
    "        sum += pull;\n"
    "        barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    }\n"
    "    out[i] = sum;\n"
    "}\n";
static const char *fixed_source =
    "kernel void relax(global const int *rounds, global int *out) {\n"
    "    local int pull;\n"
    "    int i = get_global_id(0), sum = 0;\n"
    "    for (int r = 0; r < 4; r++) {\n"
    "        if (get_local_id(0) == 0) pull = r + 1;\n"
    "        barrier(CLK_LOCAL_MEM_FENCE);\n"
    "        if (r < rounds[i]) sum += pull;\n"
    "        barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    }\n"
    "    out[i] = sum;\n"
    "}\n";

int main(int argc, char **argv)
{
    Case c = case_open(case_is_fixed(argc, argv), 0);
    static cl_int rounds[N], sums[N];
    for (int i = 0; i < N; i++)
        rounds[i] = ROUNDS - i % 3;
    size_t global = N, local = GROUP;
    cl_kernel kernel = case_kernel(c, c.fixed ? fixed_source : source, "relax");
    cl_mem in = case_buffer(c, sizeof rounds, rounds);
    cl_mem out = case_buffer(c, sizeof sums, sums);
    CHECK(clSetKernelArg(kernel, 0, sizeof in, &in));
    CHECK(clSetKernelArg(kernel, 1, sizeof out, &out));
    CHECK(clEnqueueNDRangeKernel(c.queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL)); /* FAULT */
    CHECK(clEnqueueReadBuffer(c.queue, out, CL_TRUE, 0, sizeof sums, sums, 0, NULL, NULL));
    int wrong = 0;
    for (int i = 0; i < N; i++)
        wrong += sums[i] != rounds[i] * (rounds[i] + 1) / 2;
    case_expect(wrong, 0);

    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return case_close(c);
}
