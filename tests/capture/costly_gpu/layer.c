/* Makes PoCL pass for one of NVIDIA's GPUs, in what clscope does differently there: the device has that type
   and vendor, and an event of a queue with profiling costs the host 9 us. With COUNT_COMMANDS set, it prints
   at the exit how many launches, reads and costly events it was asked for. */
#include "tests/support/layer.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static atomic_long launches, reads, costly_events;

static long long nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static void charge(cl_command_queue queue, const cl_event* event) {
    cl_command_queue_properties flags = 0;
    if (event)
        driver.clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof flags, &flags, NULL);
    if (!(flags & CL_QUEUE_PROFILING_ENABLE))
        return;
    ++costly_events;
    for (const long long end = nanoseconds() + 9000; nanoseconds() < end;) {
    }
}

static cl_int device_info(cl_device_id device, cl_device_info query, size_t room, void* answer,
                          size_t* size) {
    const cl_int status = driver.clGetDeviceInfo(device, query, room, answer, size);
    if (status == CL_SUCCESS && answer && query == CL_DEVICE_TYPE)
        *(cl_device_type*)answer = CL_DEVICE_TYPE_GPU;
    if (status == CL_SUCCESS && answer && query == CL_DEVICE_VENDOR_ID)
        *(cl_uint*)answer = 0x10de;
    return status;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                     const size_t* global, const size_t* local, cl_uint count, const cl_event* waits,
                     cl_event* event) {
    ++launches;
    charge(queue, event);
    return driver.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, count, waits,
                                         event);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                          void* target, cl_uint count, const cl_event* waits, cl_event* event) {
    ++reads;
    charge(queue, event);
    return driver.clEnqueueReadBuffer(queue, buffer, blocking, offset, size, target, count, waits, event);
}

static void print_counts(void) {
    printf("driver: %ld launches, %ld reads, %ld costly events\n", launches, reads, costly_events);
}

static void take_over(void) {
    own.clGetDeviceInfo = device_info;
    own.clEnqueueNDRangeKernel = launch;
    own.clEnqueueReadBuffer = read_buffer;
    if (getenv("COUNT_COMMANDS"))
        atexit(print_counts);
}
