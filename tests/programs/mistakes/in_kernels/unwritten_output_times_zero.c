/* The kernel blends into a new output buffer with a weight of zero. Leftover NaNs survive that. */
#include "../case.h"

enum { N = 1024 };
static const char *source =
    "kernel void blend(global const float *in, global float *out, float keep) {\n"
    "    int i = get_global_id(0);\n"
    "    out[i] = 2.0f * in[i] + keep * out[i]; /* GUILTY */\n"
    "}\n";
static const char *fixed_source =
    "kernel void blend(global const float *in, global float *out, float keep) {\n"
    "    int i = get_global_id(0);\n"
    "    if (keep == 0.0f) out[i] = 2.0f * in[i];\n"
    "    else out[i] = 2.0f * in[i] + keep * out[i];\n"
    "}\n";

int main(int argc, char **argv)
{
    Case c = case_open(case_is_fixed(argc, argv), 0);
    static cl_float values[N];
    for (int i = 0; i < N; i++)
        values[i] = i;
    cl_float keep = 0;
    size_t global = N;
    cl_kernel kernel = case_kernel(c, c.fixed ? fixed_source : source, "blend");
    cl_mem in = case_buffer(c, sizeof values, values);
    cl_mem out = case_buffer(c, sizeof values, NULL);
    CHECK(clSetKernelArg(kernel, 0, sizeof in, &in));
    CHECK(clSetKernelArg(kernel, 1, sizeof out, &out));
    CHECK(clSetKernelArg(kernel, 2, sizeof keep, &keep));
    CHECK(clEnqueueNDRangeKernel(c.queue, kernel, 1, NULL, &global, NULL, 0, NULL, NULL)); /* FAULT */
    CHECK(clEnqueueReadBuffer(c.queue, out, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
    int wrong = 0;
    for (int i = 0; i < N; i++)
        wrong += values[i] != 2.0f * i;
    case_expect(wrong, 0);

    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return case_close(c);
}
