/* Brightens 24 frames of a film, and forgets to release one buffer for each. */
#include "set_up.h"

enum { pixels = 1280 * 720, frames = 24 };

static const char* source = "kernel void brighten(global const float* frame, global float* result) {\n"
                            "    result[get_global_id(0)] = 1.2f * frame[get_global_id(0)];\n"
                            "}\n";

static void process_frame(Setup cl, float* picture) {
    const size_t items = pixels, bytes = pixels * sizeof(float);
    cl_mem frame = clCreateBuffer(cl.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes, picture, NULL);
    cl_mem result = clCreateBuffer(cl.context, CL_MEM_WRITE_ONLY, bytes, NULL, NULL);
    clSetKernelArg(cl.kernel, 0, sizeof frame, &frame);
    clSetKernelArg(cl.kernel, 1, sizeof result, &result);
    clEnqueueNDRangeKernel(cl.queue, cl.kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
    clEnqueueReadBuffer(cl.queue, result, CL_TRUE, 0, bytes, picture, 0, NULL, NULL);
    clReleaseMemObject(frame);
    /* The fix: clReleaseMemObject(result); */
}

int main(void) {
    static float picture[pixels];
    const Setup cl = set_up(source, "brighten");
    for (int number = 0; number < frames; number++) {
        for (int i = 0; i < pixels; i++)
            picture[i] = (float)((i + number) % 256) / 512;
        process_frame(cl, picture);
    }
    printf("Brightened %d frames.\n", frames);
    tear_down(cl);
    return 0;
}
