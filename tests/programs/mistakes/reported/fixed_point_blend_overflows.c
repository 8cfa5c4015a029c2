/* Weights with 20 fractional bits suit 8-bit samples, and overflow int on 16-bit ones. */
#include "../case.h"

enum { N = 256 };
static const char *source =
    "kernel void blend(global const ushort *in, global ushort *out, int weight) {\n"
    "    int i = get_global_id(0);\n"
    "    int sum = in[i] * weight + in[i + 1] * ((1 << 20) - weight); /* GUILTY */\n"
    "    out[i] = convert_ushort_sat(sum >> 20);\n"
    "}\n";
static const char *fixed_source =
    "kernel void blend(global const ushort *in, global ushort *out, int weight) {\n"
    "    int i = get_global_id(0);\n"
    "    long sum = (long)in[i] * weight + (long)in[i + 1] * ((1 << 20) - weight);\n"
    "    out[i] = convert_ushort_sat(sum >> 20);\n"
    "}\n";

int main(int argc, char **argv)
{
    Case c = case_open(case_is_fixed(argc, argv), 0);
    static cl_ushort samples[N + 1], blended[N];
    for (int i = 0; i <= N; i++)
        samples[i] = 200 * i;
    cl_int weight = 1 << 19;
    size_t global = N;
    cl_kernel kernel = case_kernel(c, c.fixed ? fixed_source : source, "blend");
    cl_mem in = case_buffer(c, sizeof samples, samples);
    cl_mem out = case_buffer(c, sizeof blended, NULL);
    CHECK(clSetKernelArg(kernel, 0, sizeof in, &in));
    CHECK(clSetKernelArg(kernel, 1, sizeof out, &out));
    CHECK(clSetKernelArg(kernel, 2, sizeof weight, &weight));
    CHECK(clEnqueueNDRangeKernel(c.queue, kernel, 1, NULL, &global, NULL, 0, NULL, NULL)); /* FAULT */
    CHECK(clEnqueueReadBuffer(c.queue, out, CL_TRUE, 0, sizeof blended, blended, 0, NULL, NULL));
    case_expect(blended[N - 1], 200 * N - 100);

    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return case_close(c);
}
