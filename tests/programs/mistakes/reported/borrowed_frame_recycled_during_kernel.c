/* A buffer borrows a frame's memory, and the frame is refilled as soon as the kernel is enqueued and the buffer released. */
#include "../case.h"

enum { N = 4096 };
static const char *source =
    "kernel void brighten(global const int *frame, global int *out) {\n"
    "    out[get_global_id(0)] = frame[get_global_id(0)] + 1;\n"
    "}\n";

int main(int argc, char **argv)
{
    Case c = case_open(case_is_fixed(argc, argv), 0);
    cl_int err, *frame = aligned_alloc(4096, N * sizeof *frame);
    for (int i = 0; i < N; i++)
        frame[i] = i;
    size_t global = N;
    cl_kernel kernel = case_kernel(c, source, "brighten");
    cl_mem out = case_buffer(c, N * sizeof(cl_int), NULL);
    cl_mem in = clCreateBuffer(c.context, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, N * sizeof *frame, frame, &err);
    CHECK(err);
    CHECK(clSetKernelArg(kernel, 0, sizeof in, &in));
    CHECK(clSetKernelArg(kernel, 1, sizeof out, &out));
    CHECK(clEnqueueNDRangeKernel(c.queue, kernel, 1, NULL, &global, NULL, 0, NULL, NULL)); /* FAULT */
    CHECK(clReleaseMemObject(in));
    if (c.fixed)
        CHECK(clFinish(c.queue));
    for (int i = 0; i < N; i++)
        frame[i] = -i;
    case_expect(case_read_int(c, out, N - 1), N);
    free(frame);

    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return case_close(c);
}
