/* Heat spreading over a plate: the program of docs/tour.md, with three faults on purpose.
 *
 *   heat            leaks a buffer at each report, and has a kernel that is needlessly slow
 *   heat --resize   also goes on using a grid that it has released
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { side = 1024, steps = 120, steps_per_report = 10 };

static const char* source =
    "kernel void diffuse(global const float *in, global float *out, int side) {\n"
    "    int i = get_global_id(1) * side + get_global_id(0);\n"
    "    out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - side] + in[i + side]);\n"
    "}\n"
    "\n"
    "kernel void column_sums(global const float *in, global float *out, int side) {\n"
    "    int x = get_global_id(0);\n"
    "    for (int y = 0; y < side; y++)\n"
    "        out[y * side + x] = in[y * side + x] + (y ? out[(y - 1) * side + x] : 0);\n"
    "}\n";

static const size_t grid_bytes = sizeof(float) * side * side;
static cl_context context;
static cl_command_queue queue;

static cl_mem make_grid(float* cells) {
    cl_mem_flags flags = cells ? CL_MEM_COPY_HOST_PTR : CL_MEM_READ_WRITE;
    return clCreateBuffer(context, flags, grid_bytes, cells, NULL);
}

static void set_arguments(cl_kernel kernel, cl_mem in, cl_mem out) {
    const int width = side;
    clSetKernelArg(kernel, 0, sizeof in, &in);
    clSetKernelArg(kernel, 1, sizeof out, &out);
    clSetKernelArg(kernel, 2, sizeof width, &width);
}

static void advance(cl_kernel diffuse) {
    const size_t border[] = {1, 1}, inside[] = {side - 2, side - 2};
    clEnqueueNDRangeKernel(queue, diffuse, 2, border, inside, NULL, 0, NULL, NULL);
}

static void report(cl_kernel column_sums, cl_mem grid, float* cells, int step) {
    const size_t columns = side, group = 1;
    cl_mem sums = make_grid(NULL);
    set_arguments(column_sums, grid, sums);
    clEnqueueNDRangeKernel(queue, column_sums, 1, NULL, &columns, &group, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, sums, CL_TRUE, 0, grid_bytes, cells, 0, NULL, NULL);
    printf("step %3d: heat in the middle column %.1f\n", step, cells[side * side - side / 2]);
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
    clBuildProgram(program, 1, &device, NULL, NULL, NULL);
    cl_kernel diffuse = clCreateKernel(program, "diffuse", NULL);
    cl_kernel column_sums = clCreateKernel(program, "column_sums", NULL);

    float* cells = calloc(1, grid_bytes);
    for (int x = 0; x < side; x++)
        cells[x] = 100;
    cl_mem grids[] = {make_grid(cells), make_grid(cells)};
    for (int step = 1; step <= steps; step++) {
        set_arguments(diffuse, grids[step % 2], grids[1 - step % 2]);
        advance(diffuse);
        if (step % steps_per_report == 0)
            report(column_sums, grids[1 - step % 2], cells, step);
    }

    clReleaseMemObject(grids[0]);
    if (argc > 1 && !strcmp(argv[1], "--resize")) {
        advance(diffuse);
        clFinish(queue);
    }
    clReleaseMemObject(grids[1]);
    clReleaseKernel(column_sums);
    clReleaseKernel(diffuse);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    free(cells);
    return 0;
}
