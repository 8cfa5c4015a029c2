/* A row's pointer is cast to a vector type, but the row stride is odd. x86 lets it pass. */
#include "../case.h"

enum { ROWS = 64, STRIDE = 5 };
static const char *source =
    "kernel void head(global const short *in, global int *out, int stride) {\n"
    "    int row = get_global_id(0);\n"
    "    short4 v = *(global const short4 *)(in + row * stride); /* GUILTY */\n"
    "    out[row] = v.x + v.y + v.z + v.w;\n"
    "}\n";
static const char *fixed_source =
    "kernel void head(global const short *in, global int *out, int stride) {\n"
    "    int row = get_global_id(0);\n"
    "    short4 v = vload4(0, in + row * stride);\n"
    "    out[row] = v.x + v.y + v.z + v.w;\n"
    "}\n";

int main(int argc, char **argv)
{
    Case c = case_open(case_is_fixed(argc, argv), 0);
    static cl_short values[ROWS * STRIDE];
    static cl_int sums[ROWS];
    for (int i = 0; i < ROWS * STRIDE; i++)
        values[i] = i;
    cl_int stride = STRIDE;
    size_t global = ROWS;
    cl_kernel kernel = case_kernel(c, c.fixed ? fixed_source : source, "head");
    cl_mem in = case_buffer(c, sizeof values, values);
    cl_mem out = case_buffer(c, sizeof sums, NULL);
    CHECK(clSetKernelArg(kernel, 0, sizeof in, &in));
    CHECK(clSetKernelArg(kernel, 1, sizeof out, &out));
    CHECK(clSetKernelArg(kernel, 2, sizeof stride, &stride));
    CHECK(clEnqueueNDRangeKernel(c.queue, kernel, 1, NULL, &global, NULL, 0, NULL, NULL)); /* FAULT */
    CHECK(clEnqueueReadBuffer(c.queue, out, CL_TRUE, 0, sizeof sums, sums, 0, NULL, NULL));
    int wrong = 0;
    for (int row = 0; row < ROWS; row++)
        wrong += sums[row] != 4 * row * STRIDE + 6;
    case_expect(wrong, 0);

    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return case_close(c);
}
