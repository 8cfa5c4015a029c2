/* A program in phases, each of which leaves the device idle for a known reason.
 *
 *   phases [THREADS]
 *
 * With THREADS, that many short threads each make one call at the end.
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { items = 1 << 16, bytes = items * sizeof(float), rounds = 5 };

static const char* source = "kernel void smooth(global float* field, local float* tile) {\n"
                            "    tile[get_local_id(0)] = field[get_global_id(0)];\n"
                            "    field[get_global_id(0)] = tile[get_local_id(0)] / 2;\n"
                            "}\n";

static cl_context context;
static cl_command_queue queue;
static cl_kernel kernel;
static float values[items];

static void launch(cl_event after) {
    const size_t global = items, local = 64;
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, after != NULL, after ? &after : NULL,
                           NULL);
}

static void warm_up(void) {
    for (int i = 0; i < 3; i++)
        launch(NULL);
    clFinish(queue);
}

static void solve(cl_mem grid) {
    for (int round = 0; round < rounds; round++) {
        clEnqueueWriteBuffer(queue, grid, CL_TRUE, 0, bytes, values, 0, NULL, NULL);
        launch(NULL);
        clEnqueueReadBuffer(queue, grid, CL_TRUE, 0, bytes / 2, values, 0, NULL, NULL);
        usleep(20000);
    }
}

static void wait_for_input(void) {
    cl_event gate = clCreateUserEvent(context, NULL);
    launch(gate);
    usleep(30000);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clFinish(queue);
    clReleaseEvent(gate);
}

static cl_mem allocate(size_t size) {
    return clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, NULL);
}

static void* flush(void* unused) {
    clFlush(queue);
    return unused;
}

int main(int argc, char** argv) {
    cl_platform_id platform;
    cl_device_id device;
    if (clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        return 1;
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, "", NULL, NULL);
    kernel = clCreateKernel(program, "smooth", NULL);
    cl_mem grid = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, values, NULL);
    clSetKernelArg(kernel, 0, sizeof grid, &grid);
    clSetKernelArg(kernel, 1, 64 * sizeof(float), NULL);

    warm_up();
    cl_mem scratch = allocate(4 << 20);
    solve(grid);
    clReleaseMemObject(scratch);
    wait_for_input();
    for (int i = 0; i < 3; i++)
        allocate(1024); /* These leak. */
    for (int i = 0; argc > 1 && i < atoi(argv[1]); i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, flush, NULL);
        pthread_join(thread, NULL);
    }

    clReleaseMemObject(grid);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
