/* Blurs a smooth picture, and leaves seams in it. No call fails and no access is out of bounds, so it takes
 * the debugger to find the line. */
#include "set_up.h"

enum { width = 64, height = 40 };

/* The fix: row[0] must take line[max(x - 1, 0)]. */
static const char* source = "kernel void blur(global const float* in, global float* out) {\n"
                            "    local float row[16 + 2];\n"
                            "    int x = get_global_id(0), y = get_global_id(1);\n"
                            "    int l = get_local_id(0), width = get_global_size(0);\n"
                            "    global const float* line = in + y * width;\n"
                            "    row[l + 1] = line[x];\n"
                            "    if (l == 0)\n"
                            "        row[0] = line[max(l - 1, 0)];\n"
                            "    if (l == 15)\n"
                            "        row[17] = line[min(x + 1, width - 1)];\n"
                            "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                            "    float sum = 0;\n"
                            "    for (int k = 0; k < 3; k++)\n"
                            "        sum += row[l + k];\n"
                            "    out[y * width + x] = sum / 3;\n"
                            "}\n";
static float picture[height][width];

int main(void) {
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            picture[y][x] = (float)(3 * (x + y));
    const Setup cl = set_up(source, "blur");
    cl_mem sharp = clCreateBuffer(cl.context, CL_MEM_COPY_HOST_PTR, sizeof picture, picture, NULL);
    cl_mem blurred = clCreateBuffer(cl.context, CL_MEM_WRITE_ONLY, sizeof picture, NULL, NULL);
    clSetKernelArg(cl.kernel, 0, sizeof sharp, &sharp);
    clSetKernelArg(cl.kernel, 1, sizeof blurred, &blurred);
    const size_t grid[] = {width, height}, group[] = {16, 1};
    clEnqueueNDRangeKernel(cl.queue, cl.kernel, 2, NULL, grid, group, 0, NULL, NULL);
    clEnqueueReadBuffer(cl.queue, blurred, CL_TRUE, 0, sizeof picture, picture, 0, NULL, NULL);
    printf("Three neighbours on an even slope: %.0f, %.0f, %.0f.\n", picture[20][47], picture[20][48],
           picture[20][49]);
    clReleaseMemObject(sharp);
    clReleaseMemObject(blurred);
    tear_down(cl);
    return 0;
}
