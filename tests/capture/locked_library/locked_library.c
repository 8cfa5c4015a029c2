/* A library as real ones are: one mutex around its OpenCL calls, and objects that it keeps until the exit. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static cl_context context;
static cl_command_queue queue;

void start(void) {
    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
}

void work(int keeps) {
    static const int values[64];
    pthread_mutex_lock(&mutex);
    cl_mem buffer = clCreateBuffer(context, 0, sizeof values, NULL, NULL);
    clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
    if (!keeps)
        clReleaseMemObject(buffer);
    pthread_mutex_unlock(&mutex);
}

void glance(void) {
    pthread_mutex_lock(&mutex);
    pthread_mutex_unlock(&mutex);
}
