/* The test whether a tile fits in local memory is made and its answer ignored, which fails on a device with 32 KiB. */
#include "../case.h"

enum { GROUP = 64, RUN = 160, GROUPS = 2, N = GROUP * RUN * GROUPS };
static const char *source =
    "kernel void mirror(global int *v, local int *tile, int count) {\n"
    "    global int *mine = v + get_group_id(0) * count;\n"
    "    for (int i = get_local_id(0); i < count; i += get_local_size(0))\n"
    "        tile[i] = mine[i];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n"
    "    for (int i = get_local_id(0); i < count; i += get_local_size(0))\n"
    "        mine[i] = tile[count - 1 - i];\n"
    "}\n";

static int fits(Case c, size_t bytes)
{
    cl_ulong room;
    CHECK(clGetDeviceInfo(c.device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof room, &room, NULL));
    return bytes <= room;
}

int main(int argc, char **argv)
{
    Case c = case_open(case_is_fixed(argc, argv), 0);
    static cl_int values[N];
    for (int i = 0; i < N; i++)
        values[i] = i;
    cl_int count = GROUP * RUN;
    size_t local = GROUP, global = GROUP * GROUPS, tile_bytes = count * sizeof(cl_int);
    cl_kernel kernel = case_kernel(c, source, "mirror");
    cl_mem buffer = case_buffer(c, sizeof values, values);
    int on_device = fits(c, tile_bytes);
    if (on_device || !c.fixed) {
        CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
        CHECK(clSetKernelArg(kernel, 2, sizeof count, &count));
        CHECK(clSetKernelArg(kernel, 1, tile_bytes, NULL));
        TRY(clEnqueueNDRangeKernel(c.queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL)); /* FAULT */
        CHECK(clEnqueueReadBuffer(c.queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
    } else {
        for (int i = 0; i < N; i++)
            values[i] = i / count * count + count - 1 - i % count;
    }
    case_expect(values[0], count - 1);

    CHECK(clReleaseMemObject(buffer));
    CHECK(clReleaseKernel(kernel));
    return case_close(c);
}
