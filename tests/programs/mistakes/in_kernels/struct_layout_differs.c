/* The host's struct holds three floats where the kernel's has a float3: 20 bytes against 32. */
#include "../case.h"

enum { N = 10 };
static const char *source =
    "typedef struct { float3 at; float mass; int id; } Body;\n"
    "kernel void ids(global const Body *bodies, global int *out) {\n"
    "    out[get_global_id(0)] = bodies[get_global_id(0)].id;\n"
    "}\n";
typedef struct { cl_float at[3], mass; cl_int id; } TightBody;
typedef struct { cl_float3 at; cl_float mass; cl_int id; } Body;

int main(int argc, char **argv)
{
    Case c = case_open(case_is_fixed(argc, argv), 0);
    static TightBody tight[N];
    static Body padded[N];
    static cl_int ids[N];
    for (int i = 0; i < N; i++)
        tight[i].id = padded[i].id = 100 + i;
    size_t global = N;
    cl_kernel kernel = case_kernel(c, source, "ids");
    cl_mem in = c.fixed ? case_buffer(c, sizeof padded, padded) : case_buffer(c, sizeof tight, tight);
    cl_mem out = case_buffer(c, sizeof ids, NULL);
    CHECK(clSetKernelArg(kernel, 0, sizeof in, &in));
    CHECK(clSetKernelArg(kernel, 1, sizeof out, &out));
    CHECK(clEnqueueNDRangeKernel(c.queue, kernel, 1, NULL, &global, NULL, 0, NULL, NULL)); /* FAULT */
    CHECK(clEnqueueReadBuffer(c.queue, out, CL_TRUE, 0, sizeof ids, ids, 0, NULL, NULL));
    int wrong = 0;
    for (int i = 0; i < N; i++)
        wrong += ids[i] != 100 + i;
    case_expect(wrong, 0);

    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return case_close(c);
}
