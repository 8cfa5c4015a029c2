// Launches every kernel of a file, and prints a hash of what each leaves in its buffers.
//
//     run_kernels FILE WORK_ITEMS GROUP [OPTIONS [LAUNCHES [recorded]]]
//
// A buffer has an element for each work-item and local memory one for each of a group, and an int argument is
// the number of work-items. A buffer whose name begins with "fresh" is not written first, one called
// "sink" is write-only, and one called "none" is null. Images are 8 x 8. With `recorded`, each launch is a
// run of a command buffer. Otherwise it uses only OpenCL 1.2, so that Oclgrind can run it.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 64, SIDE = 8 };

static cl_platform_id platform;
static cl_context context;
static cl_command_queue queue;
static size_t items, group;

static void require(int holds, const char* what) {
    if (!holds) {
        fprintf(stderr, "%s failed\n", what);
        exit(2);
    }
}

static size_t bytesOf(const char* type) {
    if (strcmp(type, "S*") == 0) // The struct of hard_accesses.cl.
        return 48;
    const size_t scalar = strstr(type, "char") ? 1 : strstr(type, "short") ? 2 : strstr(type, "long") ? 8 : 4;
    const int width = atoi(type + strcspn(type, "123456789"));
    return scalar * (width > 0 ? width : 1);
}

/// Gives the memory object that it made, if any, and the bytes of that to hash.
static cl_mem setArgument(cl_kernel kernel, cl_uint index, size_t* hashed) {
    char name[MOST], type[MOST];
    cl_kernel_arg_address_qualifier space = 0;
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, sizeof name, name, NULL);
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL);
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL);
    const size_t bytes = items * bytesOf(type);
    cl_uint* values = calloc(bytes + 16 * SIDE * SIDE, 1);
    for (size_t i = 0; i < (bytes + 3) / 4; i++)
        if (strstr(type, "float"))
            ((cl_float*)values)[i] = (cl_float)(i * 37 % 101) / 7;
        else
            values[i] = (cl_uint)(i * 37 + index) % items;

    cl_mem memory = NULL;
    const cl_int count = (cl_int)items;
    if (strncmp(type, "image2d", 7) == 0) {
        const cl_image_format format = {CL_RGBA, CL_FLOAT};
        const cl_image_desc shape = {
            .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = SIDE, .image_height = SIDE};
        memory = clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &shape, values, NULL);
    } else if (strncmp(name, "fresh", 5) == 0) {
        memory = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, NULL);
    } else if (strchr(type, '*') && space != CL_KERNEL_ARG_ADDRESS_LOCAL && strcmp(name, "none") != 0) {
        const cl_mem_flags access = strcmp(name, "sink") == 0 ? CL_MEM_WRITE_ONLY : 0;
        memory = clCreateBuffer(context, access | CL_MEM_COPY_HOST_PTR, bytes, values, NULL);
        *hashed = bytes;
    }
    if (space == CL_KERNEL_ARG_ADDRESS_LOCAL)
        clSetKernelArg(kernel, index, group * bytesOf(type), NULL);
    else if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE && !memory)
        clSetKernelArg(kernel, index, sizeof count, &count);
    else
        clSetKernelArg(kernel, index, sizeof(cl_mem), &memory);
    free(values);
    return memory;
}

// The headers' declarations of cl_khr_command_buffer differ from one revision to the next.
#define CALL(result, name, ...)                                                                              \
    ((result(*)())clGetExtensionFunctionAddressForPlatform(platform, name))(__VA_ARGS__)

static void launchRecorded(cl_kernel kernel, int launches) {
    void* commands = CALL(void*, "clCreateCommandBufferKHR", 1, &queue, NULL, NULL);
    cl_int status = CALL(cl_int, "clCommandNDRangeKernelKHR", commands, NULL, NULL, kernel, 1, NULL, &items,
                         &group, 0, NULL, NULL, NULL);
    status |= CALL(cl_int, "clFinalizeCommandBufferKHR", commands);
    for (int i = 0; i < launches; i++) {
        status |= CALL(cl_int, "clEnqueueCommandBufferKHR", 0, NULL, commands, 0, NULL, NULL);
        status |= clFinish(queue);
    }
    status |= CALL(cl_int, "clReleaseCommandBufferKHR", commands);
    require(status == CL_SUCCESS, "the command buffer");
}

static void run(cl_kernel kernel, int launches, int isRecorded) {
    char name[MOST];
    cl_uint count = 0;
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    cl_mem memory[MOST] = {0};
    size_t hashed[MOST] = {0};
    for (cl_uint i = 0; i < count; i++)
        memory[i] = setArgument(kernel, i, &hashed[i]);
    if (isRecorded)
        launchRecorded(kernel, launches);
    for (int i = 0; i < launches && !isRecorded; i++)
        require(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL) == CL_SUCCESS,
                name);
    require(clFinish(queue) == CL_SUCCESS, name);

    unsigned long hash = 0;
    for (cl_uint i = 0; i < count; i++) {
        unsigned char* bytes = malloc(hashed[i] + 1);
        if (hashed[i] > 0)
            clEnqueueReadBuffer(queue, memory[i], CL_TRUE, 0, hashed[i], bytes, 0, NULL, NULL);
        for (size_t k = 0; k < hashed[i]; k++)
            hash = hash * 1000003 + bytes[k];
        free(bytes);
        if (memory[i])
            clReleaseMemObject(memory[i]);
    }
    printf("%s %016lx\n", name, hash);
    clReleaseKernel(kernel);
}

int main(int argc, char** argv) {
    static char text[1 << 20], options[1 << 12];
    require(argc >= 4, "reading FILE WORK_ITEMS GROUP");
    FILE* file = fopen(argv[1], "r");
    require(file && fread(text, 1, sizeof text - 1, file) > 0, argv[1]);
    fclose(file);
    items = atol(argv[2]);
    group = atol(argv[3]);
    snprintf(options, sizeof options, "-cl-kernel-arg-info %s", argc > 4 ? argv[4] : "");

    cl_platform_id platforms[MOST];
    cl_uint count = 0;
    cl_device_id device = NULL;
    clGetPlatformIDs(MOST, platforms, &count);
    for (cl_uint i = 0; i < count && !device; i++) {
        platform = platforms[i];
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    }
    require(device != NULL, "clGetDeviceIDs");
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    const char* source = text;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (clBuildProgram(program, 1, &device, options, NULL, NULL) != CL_SUCCESS) {
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL);
        fputs(text, stderr);
        require(0, "clBuildProgram");
    }

    cl_kernel kernels[MOST];
    require(clCreateKernelsInProgram(program, MOST, kernels, &count) == CL_SUCCESS,
            "clCreateKernelsInProgram");
    for (cl_uint i = 0; i < count; i++)
        run(kernels[i], argc > 5 ? atoi(argv[5]) : 1, argc > 6);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
