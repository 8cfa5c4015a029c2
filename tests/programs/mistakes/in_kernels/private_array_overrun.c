/* A loop that clears a private array counts its bytes, not its elements. */
#include "../case.h"

enum { N = 64 };
static const char *source =
    "kernel void tally(global const int *in, global int *out) {\n"
    "    int i = get_global_id(0);\n"
    "    ushort bins[4];\n"
    "    for (uint k = 0; k < sizeof bins; k++)\n"
    "        bins[k] = 0; /* GUILTY */\n"
    "    for (int k = 0; k < 8; k++) bins[in[8 * i + k] & 3]++;\n"
    "    out[i] = bins[i & 3];\n"
    "}\n";
static const char *fixed_source =
    "kernel void tally(global const int *in, global int *out) {\n"
    "    int i = get_global_id(0);\n"
    "    ushort bins[4];\n"
    "    for (uint k = 0; k < sizeof bins / sizeof bins[0]; k++)\n"
    "        bins[k] = 0;\n"
    "    for (int k = 0; k < 8; k++) bins[in[8 * i + k] & 3]++;\n"
    "    out[i] = bins[i & 3];\n"
    "}\n";

int main(int argc, char **argv)
{
    Case c = case_open(case_is_fixed(argc, argv), 0);
    static cl_int values[8 * N], counts[N];
    for (int i = 0; i < 8 * N; i++)
        values[i] = i;
    size_t global = N;
    cl_kernel kernel = case_kernel(c, c.fixed ? fixed_source : source, "tally");
    cl_mem in = case_buffer(c, sizeof values, values);
    cl_mem out = case_buffer(c, sizeof counts, counts);
    CHECK(clSetKernelArg(kernel, 0, sizeof in, &in));
    CHECK(clSetKernelArg(kernel, 1, sizeof out, &out));
    CHECK(clEnqueueNDRangeKernel(c.queue, kernel, 1, NULL, &global, NULL, 0, NULL, NULL)); /* FAULT */
    CHECK(clEnqueueReadBuffer(c.queue, out, CL_TRUE, 0, sizeof counts, counts, 0, NULL, NULL));
    int wrong = 0;
    for (int i = 0; i < N; i++)
        wrong += counts[i] != 2;
    case_expect(wrong, 0);

    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return case_close(c);
}
