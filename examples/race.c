/* Adds up 65,536 ones in groups of 64, and forgets a barrier. */
#include "set_up.h"

enum { items = 1 << 16, group = 64 };

static const char* source = "kernel void sum(global int* total) {\n"
                            "    local int part[64];\n"
                            "    const int me = get_local_id(0);\n"
                            "    part[me] = 1;\n"
                            "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                            "    for (int step = 32; step > 0; step /= 2) {\n"
                            "        if (me < step)\n"
                            "            part[me] += part[me + step];\n"
                            "        // The fix: barrier(CLK_LOCAL_MEM_FENCE);\n"
                            "    }\n"
                            "    if (me == 0)\n"
                            "        atomic_add(total, part[0]);\n"
                            "}\n";

int main(void) {
    const size_t global = items, local = group;
    int result = 0;
    const Setup cl = set_up(source, "sum");
    cl_mem total = clCreateBuffer(cl.context, CL_MEM_COPY_HOST_PTR, sizeof result, &result, NULL);
    clSetKernelArg(cl.kernel, 0, sizeof total, &total);
    clEnqueueNDRangeKernel(cl.queue, cl.kernel, 1, NULL, &global, &local, 0, NULL, NULL);
    clEnqueueReadBuffer(cl.queue, total, CL_TRUE, 0, sizeof result, &result, 0, NULL, NULL);
    printf("The sum is %d, and should be %d.\n", result, items);
    clReleaseMemObject(total);
    tear_down(cl);
    return 0;
}
