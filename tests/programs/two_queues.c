/* A small pipeline with something for every part of the timeline, the memory view and the exports.
 *
 *   two_queues WORK clean|faulty
 *
 * Eight times: one queue uploads, and the other waits for that, runs `blur` (WORK rounds) and `tone`, and
 * reads back. A 16 MiB scratch buffer lives through the middle rounds. At the end a buffer lingers behind its
 * sub-buffer. `faulty` adds one failed call and leaks the eight upload events.
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { items = 1 << 16, bytes = items * sizeof(float), rounds = 8 };

static const char* source = "kernel void blur(global const float* in, global float* out, int work) {\n"
                            "    float x = in[get_global_id(0)];\n"
                            "    for (int i = 0; i < work; i++) x = sqrt(x + 1);\n"
                            "    out[get_global_id(0)] = x;\n"
                            "}\n"
                            "kernel void tone(global float* x) { x[get_global_id(0)] *= 2; }\n";

static float input[items], output[items];

static void linger(cl_context context) {
    const cl_buffer_region region = {0, 1024};
    cl_mem parent = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4096, input, NULL);
    cl_mem part = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    usleep(1000);
    clRetainMemObject(parent);
    usleep(1000);
    clReleaseMemObject(parent);
    usleep(1000);
    clReleaseMemObject(parent);
    usleep(3000);
    clReleaseMemObject(part);
}

int main(int argc, char** argv) {
    if (argc < 3)
        return 2;
    const int work = atoi(argv[1]), faulty = strcmp(argv[2], "faulty") == 0;
    cl_platform_id platform;
    cl_device_id device;
    if (clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        return 1;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue uploads = clCreateCommandQueue(context, device, 0, NULL);
    cl_command_queue compute = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, "-DTEXT=1", NULL, NULL);
    cl_kernel blur = clCreateKernel(program, "blur", NULL);
    cl_kernel tone = clCreateKernel(program, "tone", NULL);
    cl_mem in = clCreateBuffer(context, CL_MEM_READ_ONLY, bytes, NULL, NULL);
    cl_mem out = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, NULL);
    clSetKernelArg(blur, 0, sizeof in, &in);
    clSetKernelArg(blur, 1, sizeof out, &out);
    clSetKernelArg(blur, 2, sizeof work, &work);
    clSetKernelArg(tone, 0, sizeof out, &out);

    const size_t global = items;
    cl_mem scratch = NULL;
    for (int round = 0; round < rounds; round++) {
        if (round == 2)
            scratch = clCreateBuffer(context, CL_MEM_READ_WRITE, 16 << 20, NULL, NULL); /* scratch */
        if (round == 6)
            clReleaseMemObject(scratch);
        cl_event sent;
        clEnqueueWriteBuffer(uploads, in, CL_FALSE, 0, bytes, input, 0, NULL, &sent); /* upload */
        clFlush(uploads);
        clEnqueueNDRangeKernel(compute, blur, 1, NULL, &global, NULL, 1, &sent, NULL);
        clEnqueueNDRangeKernel(compute, tone, 1, NULL, &global, NULL, 0, NULL, NULL);
        if (faulty && round == 4)
            clEnqueueReadBuffer(compute, out, CL_TRUE, 4, bytes, output, 0, NULL, NULL); /* too far */
        clEnqueueReadBuffer(compute, out, CL_TRUE, 0, bytes, output, 0, NULL, NULL);
        if (!faulty)
            clReleaseEvent(sent);
    }
    clFinish(uploads);
    clFinish(compute);
    linger(context);

    clReleaseMemObject(in);
    clReleaseMemObject(out);
    clReleaseKernel(blur);
    clReleaseKernel(tone);
    clReleaseProgram(program);
    clReleaseCommandQueue(uploads);
    clReleaseCommandQueue(compute);
    clReleaseContext(context);
    return 0;
}
