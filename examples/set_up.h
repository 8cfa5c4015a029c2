/* What every example needs: a queue on the first device, and a kernel built from source. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    cl_context context;
    cl_command_queue queue;
    cl_kernel kernel;
} Setup;

static cl_device_id first_device(void) {
    cl_platform_id platforms[16];
    cl_uint count = 0;
    clGetPlatformIDs(16, platforms, &count);
    for (cl_uint i = 0; i < count && i < 16; i++) {
        cl_device_id device;
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS)
            return device;
    }
    fprintf(stderr, "This machine has no OpenCL device. The Devices page says what to install.\n");
    exit(1);
}

static Setup set_up(const char* source, const char* kernel) {
    cl_device_id device = first_device();
    Setup cl;
    cl.context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl.queue = clCreateCommandQueue(cl.context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(cl.context, 1, &source, NULL, NULL);
    if (clBuildProgram(program, 1, &device, "", NULL, NULL) != CL_SUCCESS)
        exit(1);
    cl.kernel = clCreateKernel(program, kernel, NULL);
    clReleaseProgram(program);
    return cl;
}

static void tear_down(Setup cl) {
    clReleaseKernel(cl.kernel);
    clReleaseCommandQueue(cl.queue);
    clReleaseContext(cl.context);
}
