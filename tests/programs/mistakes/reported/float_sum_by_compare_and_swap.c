/* Every work-item adds to one float with a compare-and-swap loop, so they all queue up at one address. */
#include "../case.h"

enum { N = 1 << 20, GROUP = 256 };
#define ADD \
    "void add(volatile global float *to, float v) {\n" \
    "    volatile global int *bits = (volatile global int *)to;\n" \
    "    for (int seen = 0, old = 1; seen != old;) {\n" \
    "        old = seen;\n" \
    "        seen = atomic_cmpxchg(bits, old, as_int(as_float(old) + v)); /* GUILTY */\n" \
    "    }\n" \
    "}\n"
static const char *source = ADD
    "kernel void total(global const float *v, global float *sum) {\n"
    "    add(sum, v[get_global_id(0)]);\n"
    "}\n";
static const char *fixed_source = ADD
    "kernel void total(global const float *v, global float *sum) {\n"
    "    local float part[256];\n"
    "    int l = get_local_id(0);\n"
    "    part[l] = v[get_global_id(0)];\n"
    "    for (int step = 128; step > 0; step /= 2) {\n"
    "        barrier(CLK_LOCAL_MEM_FENCE);\n"
    "        if (l < step)\n"
    "            part[l] += part[l + step];\n"
    "    }\n"
    "    if (l == 0)\n"
    "        add(sum, part[0]);\n"
    "}\n";

int main(int argc, char **argv)
{
    Case c = case_open(case_is_fixed(argc, argv), 0);
    static cl_float values[N], sum[1];
    for (int i = 0; i < N; i++)
        values[i] = i % 4;
    size_t global = N, local = GROUP;
    cl_kernel kernel = case_kernel(c, c.fixed ? fixed_source : source, "total");
    cl_mem in = case_buffer(c, sizeof values, values);
    cl_mem out = case_buffer(c, sizeof sum, sum);
    CHECK(clSetKernelArg(kernel, 0, sizeof in, &in));
    CHECK(clSetKernelArg(kernel, 1, sizeof out, &out));
    CHECK(clEnqueueNDRangeKernel(c.queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL)); /* FAULT */
    CHECK(clEnqueueReadBuffer(c.queue, out, CL_TRUE, 0, sizeof sum, sum, 0, NULL, NULL));
    case_expect(sum[0], N / 4 * 6);

    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return case_close(c);
}
