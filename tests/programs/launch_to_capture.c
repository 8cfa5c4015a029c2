// Launches a kernel three times, with every kind of argument that a captured launch must keep:
// one buffer twice and through a sub-buffer, a typedef, a struct, local memory, images, a sampler, an
// #include. usage: launch_to_capture INCLUDE_FOLDER (which holds gain.h)
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <stdio.h>

static const char* source =
    "#include \"gain.h\"\n"
    "typedef float real;\n"
    "typedef struct { int shift; float scale; } Settings;\n"
    "kernel void mix_all(global real* x, global const real* same, global const float* tail, real a,\n"
    "                    Settings s, int2 pair, local float* scratch, read_only image2d_t in,\n"
    "                    sampler_t sampler, write_only image2d_t out) {\n"
    "    int i = get_global_id(0);\n"
    "    scratch[get_local_id(0)] = tail[i] * s.scale + s.shift + pair.y;\n"
    "    x[i] = GAIN * a + scratch[get_local_id(0)];\n"
    "    x[i] += same[i];\n"
    "    float4 pixel = read_imagef(in, sampler, (int2)(i % 8 + 1, i / 8));\n"
    "    write_imagef(out, (int2)(i % 8, i / 8), pixel * x[i]);\n"
    "}\n";

int main(int argc, char** argv) {
    enum { count = 2048, side = 8 };
    static float values[count];
    static unsigned char pixels[side * side * 4];
    for (int i = 0; i < count; ++i)
        values[i] = (float)i;
    for (size_t i = 0; i < sizeof pixels; ++i)
        pixels[i] = (unsigned char)i;
    char options[4200];
    snprintf(options, sizeof options, "-I %s -DBASE=2", argc > 1 ? argv[1] : ".");

    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (clBuildProgram(program, 1, &device, options, NULL, NULL) != CL_SUCCESS)
        return 1;
    cl_kernel kernel = clCreateKernel(program, "mix_all", NULL);

    cl_mem x = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
    const cl_buffer_region region = {sizeof values / 2, sizeof values / 2};
    cl_mem tail = clCreateSubBuffer(x, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    const cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = side, .image_height = side};
    const cl_image_format bytes = {CL_BGRA, CL_UNORM_INT8};
    const cl_image_format floats = {CL_RGBA, CL_FLOAT};
    cl_mem in = clCreateImage(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, &bytes, &shape, pixels, NULL);
    cl_mem out = clCreateImage(context, CL_MEM_WRITE_ONLY, &floats, &shape, NULL, NULL);
    cl_sampler sampler = clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL);
    const float a = 0.1F;
    const struct {
        cl_int shift;
        cl_float scale;
    } settings = {3, 0.5F};
    const cl_int2 pair = {{-1, 7}};

    const void* arguments[] = {&x, &x, &tail, &a, &settings, &pair, NULL, &in, &sampler, &out};
    const size_t sizes[] = {sizeof x,    sizeof x,           sizeof tail, sizeof a,       sizeof settings,
                            sizeof pair, 16 * sizeof(float), sizeof in,   sizeof sampler, sizeof out};
    for (cl_uint index = 0; index < sizeof sizes / sizeof *sizes; ++index)
        clSetKernelArg(kernel, index, sizes[index], arguments[index]);
    const size_t global = side * side;
    const size_t local = 16;
    cl_int status = CL_SUCCESS;
    for (int launch = 0; launch < 3; ++launch)
        status |= clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL);
    status |= clFinish(queue);

    clReleaseSampler(sampler);
    clReleaseMemObject(out);
    clReleaseMemObject(in);
    clReleaseMemObject(tail);
    clReleaseMemObject(x);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return status != CL_SUCCESS;
}
