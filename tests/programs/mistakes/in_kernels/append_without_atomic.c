/* Work-items append their matches to a list by a plain increment of its global counter. */
#include "../case.h"

enum { N = 4096, EVERY = 8 };
static const char *source =
    "kernel void pick(global const int *in, global int *count, global int *list) {\n"
    "    int v = in[get_global_id(0)];\n"
    "    if (v % 8 == 0)\n"
    "        list[(*count)++] = v; /* GUILTY */\n"
    "}\n";
static const char *fixed_source =
    "kernel void pick(global const int *in, global int *count, global int *list) {\n"
    "    int v = in[get_global_id(0)];\n"
    "    if (v % 8 == 0)\n"
    "        list[atomic_inc(count)] = v;\n"
    "}\n";

int main(int argc, char **argv)
{
    Case c = case_open(case_is_fixed(argc, argv), 0);
    static cl_int values[N], picked[N / EVERY];
    long want = 0, got = 0;
    for (int i = 0; i < N; i++) {
        values[i] = i;
        want += i % EVERY ? 0 : i;
    }
    cl_int zero = 0;
    size_t global = N, local = 64;
    cl_kernel kernel = case_kernel(c, c.fixed ? fixed_source : source, "pick");
    cl_mem in = case_buffer(c, sizeof values, values);
    cl_mem count = case_buffer(c, sizeof zero, &zero);
    cl_mem list = case_buffer(c, sizeof picked, picked);
    CHECK(clSetKernelArg(kernel, 0, sizeof in, &in));
    CHECK(clSetKernelArg(kernel, 1, sizeof count, &count));
    CHECK(clSetKernelArg(kernel, 2, sizeof list, &list));
    CHECK(clEnqueueNDRangeKernel(c.queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL)); /* FAULT */
    case_expect(case_read_int(c, count, 0), N / EVERY);
    CHECK(clEnqueueReadBuffer(c.queue, list, CL_TRUE, 0, sizeof picked, picked, 0, NULL, NULL));
    for (int i = 0; i < N / EVERY; i++)
        got += picked[i];
    case_expect(got, want);

    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(count));
    CHECK(clReleaseMemObject(list));
    CHECK(clReleaseKernel(kernel));
    return case_close(c);
}
