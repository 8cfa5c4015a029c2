/* The last steps of a reduction have no barrier, trusting 32 work-items to move together. */
#include "../case.h"

enum { N = 256, GROUP = 64 };
static const char *source =
    "kernel void total(global const int *in, global int *out) {\n"
    "    local volatile int part[64];\n"
    "    int l = get_local_id(0);\n"
    "    part[l] = in[get_global_id(0)];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    for (int step = 32; step > 0; step /= 2) {\n"
    "        if (l < step) part[l] += part[l + step]; /* GUILTY */\n"
    "    }\n"
    "    if (l == 0) out[get_group_id(0)] = part[0];\n"
    "}\n";
static const char *fixed_source =
    "kernel void total(global const int *in, global int *out) {\n"
    "    local volatile int part[64];\n"
    "    int l = get_local_id(0);\n"
    "    part[l] = in[get_global_id(0)];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    for (int step = 32; step > 0; step /= 2) {\n"
    "        if (l < step) part[l] += part[l + step];\n"
    "        barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    }\n"
    "    if (l == 0) out[get_group_id(0)] = part[0];\n"
    "}\n";

int main(int argc, char **argv)
{
    Case c = case_open(case_is_fixed(argc, argv), 0);
    static cl_int ones[N];
    for (int i = 0; i < N; i++)
        ones[i] = 1;
    size_t global = N, local = GROUP;
    cl_kernel kernel = case_kernel(c, c.fixed ? fixed_source : source, "total");
    cl_mem in = case_buffer(c, sizeof ones, ones);
    cl_mem out = case_buffer(c, N / GROUP * sizeof(cl_int), NULL);
    CHECK(clSetKernelArg(kernel, 0, sizeof in, &in));
    CHECK(clSetKernelArg(kernel, 1, sizeof out, &out));
    CHECK(clEnqueueNDRangeKernel(c.queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL)); /* FAULT */
    for (int group = 0; group < N / GROUP; group++)
        case_expect(case_read_int(c, out, group), GROUP);

    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return case_close(c);
}
