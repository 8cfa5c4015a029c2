/* The group size is a sixteenth of the problem whatever the device allows, which fails where the limit is 256. */
#include "../case.h"

enum { N = 8192 };
static const char *source =
    "kernel void square(global int *out) {\n"
    "    int i = get_global_id(0);\n"
    "    out[i] = i * i;\n"
    "}\n";

int main(int argc, char **argv)
{
    Case c = case_open(case_is_fixed(argc, argv), 0);
    size_t global = N, local = N / 16;
    cl_kernel kernel = case_kernel(c, source, "square");
    if (c.fixed) {
        size_t limit;
        CHECK(clGetKernelWorkGroupInfo(kernel, c.device, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL));
        while (local > limit)
            local /= 2;
    }
    cl_mem out = case_buffer(c, N * sizeof(cl_int), NULL);
    CHECK(clSetKernelArg(kernel, 0, sizeof out, &out));
    if (TRY(clEnqueueNDRangeKernel(c.queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL))) /* FAULT */
        case_expect(case_read_int(c, out, N - 1), (N - 1) * (N - 1));

    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return case_close(c);
}
