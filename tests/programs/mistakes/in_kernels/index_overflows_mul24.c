/* An offset is made with mul24 from an index above 2^23, where each device gives its own answer. */
#include "../case.h"

enum { N = 256, FIRST = 20000000, BYTES = 3 };
static const char *source =
    "kernel void locate(global int *offsets, int first, int bytes) {\n"
    "    int i = get_global_id(0);\n"
    "    offsets[i] = mul24(first + i, bytes); /* GUILTY */\n"
    "}\n";
static const char *fixed_source =
    "kernel void locate(global int *offsets, int first, int bytes) {\n"
    "    int i = get_global_id(0);\n"
    "    offsets[i] = (first + i) * bytes;\n"
    "}\n";

int main(int argc, char **argv)
{
    Case c = case_open(case_is_fixed(argc, argv), 0);
    static cl_int offsets[N];
    cl_int first = FIRST, bytes = BYTES;
    size_t global = N;
    cl_kernel kernel = case_kernel(c, c.fixed ? fixed_source : source, "locate");
    cl_mem out = case_buffer(c, sizeof offsets, NULL);
    CHECK(clSetKernelArg(kernel, 0, sizeof out, &out));
    CHECK(clSetKernelArg(kernel, 1, sizeof first, &first));
    CHECK(clSetKernelArg(kernel, 2, sizeof bytes, &bytes));
    CHECK(clEnqueueNDRangeKernel(c.queue, kernel, 1, NULL, &global, NULL, 0, NULL, NULL)); /* FAULT */
    CHECK(clEnqueueReadBuffer(c.queue, out, CL_TRUE, 0, sizeof offsets, offsets, 0, NULL, NULL));
    int wrong = 0;
    for (int i = 0; i < N; i++)
        wrong += offsets[i] != (FIRST + i) * BYTES;
    case_expect(wrong, 0);

    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return case_close(c);
}
