// Times the kernels of four_kernels.cl, and CLBlast's Xgemm where that is installed.
//
//     bench_kernel_checks FILE ELEMENTS SIDE XGEMM_SIDE LAUNCHES
//
// Each line has a kernel, its median seconds on the device, the same with the launch's whole wait, and a hash
// of its output.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_LAUNCHES = 99 };

typedef struct {
    const char* name;
    cl_uint dimensions;
    size_t side;
    cl_kernel kernel; // Null for Xgemm.
    cl_mem buffers[3];
} Workload;

static cl_context context;
static cl_command_queue queue;
static int (*sgemm)(int, int, int, size_t, size_t, size_t, float, cl_mem, size_t, size_t, cl_mem, size_t,
                    size_t, float, cl_mem, size_t, size_t, cl_command_queue*, cl_event*);

static void require(int holds, const char* what) {
    if (!holds) {
        fprintf(stderr, "%s failed\n", what);
        exit(1);
    }
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

static int ascending(const void* left, const void* right) {
    return (*(const double*)left > *(const double*)right) - (*(const double*)left < *(const double*)right);
}

static double median(double* values, int count) {
    qsort(values, count, sizeof *values, ascending);
    return values[count / 2];
}

static cl_event launch(const Workload* work) {
    enum { COLUMN_MAJOR = 102, AS_IT_IS = 111, TRANSPOSED = 112 }; // The layout that Xgemm takes unchanged.
    const size_t n = work->side, global[] = {n, n}, local[] = {work->dimensions == 1 ? 256 : 16, 16};
    cl_event event = NULL;
    if (work->kernel)
        clEnqueueNDRangeKernel(queue, work->kernel, work->dimensions, NULL, global, local, 0, NULL, &event);
    else
        sgemm(COLUMN_MAJOR, AS_IT_IS, TRANSPOSED, n, n, n, 1, work->buffers[1], 0, n, work->buffers[2], 0, n,
              0, work->buffers[0], 0, n, &queue, &event);
    require(event && clFinish(queue) == CL_SUCCESS, work->name);
    return event;
}

static void measure(Workload work, int launches) {
    const size_t count = work.dimensions == 1 ? work.side : work.side * work.side;
    float* values = malloc(count * sizeof *values);
    require(values != NULL, "malloc");
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(i * 2654435761U % 1009) / 1009;
    const cl_int n = (cl_int)work.side;
    for (int i = 0; i < 3; i++)
        work.buffers[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, count * sizeof *values, values, NULL);
    for (int i = 0; i < 4 && work.kernel; i++)
        clSetKernelArg(work.kernel, i, i < 3 ? sizeof(cl_mem) : sizeof n,
                       i < 3 ? (void*)&work.buffers[i] : (void*)&n);

    double device[MOST_LAUNCHES], whole[MOST_LAUNCHES];
    for (int i = 0; i < launches; i++) {
        const double start = now();
        cl_event event = launch(&work);
        whole[i] = now() - start;
        cl_ulong began = 0, ended = 0;
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof began, &began, NULL);
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof ended, &ended, NULL);
        device[i] = (double)(ended - began) * 1e-9;
        clReleaseEvent(event);
    }

    clEnqueueReadBuffer(queue, work.buffers[0], CL_TRUE, 0, count * sizeof *values, values, 0, NULL, NULL);
    unsigned long hash = 0;
    for (size_t i = 0; i < count; i++)
        hash = hash * 1000003 + ((const cl_uint*)values)[i];
    printf("%s %.6f %.6f %016lx\n", work.name, median(device, launches), median(whole, launches), hash);
    for (int i = 0; i < 3; i++)
        clReleaseMemObject(work.buffers[i]);
    if (work.kernel)
        clReleaseKernel(work.kernel);
    free(values);
}

int main(int argc, char** argv) {
    require(argc == 6, "reading FILE ELEMENTS SIDE XGEMM_SIDE LAUNCHES");
    static char text[1 << 16];
    FILE* file = fopen(argv[1], "r");
    require(file && fread(text, 1, sizeof text - 1, file) > 0, argv[1]);
    fclose(file);
    const size_t elements = atol(argv[2]), side = atol(argv[3]), xgemmSide = atol(argv[4]);
    const int launches = atoi(argv[5]);
    require(launches > 0 && launches <= MOST_LAUNCHES, "reading LAUNCHES");
    size_t root = 16;
    while (root * root < elements)
        root *= 2;

    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    clGetPlatformIDs(1, &platform, NULL);
    require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS, "clGetDeviceIDs");
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
    const char* source = text;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    require(clBuildProgram(program, 1, &device, NULL, NULL, NULL) == CL_SUCCESS, "clBuildProgram");

    Workload workloads[] = {
        {"saxpy", 1, elements}, {"matmul", 2, side}, {"stencil", 2, root}, {"reduce", 1, elements}};
    for (int i = 0; i < 4; i++) {
        workloads[i].kernel = clCreateKernel(program, workloads[i].name, NULL);
        measure(workloads[i], launches);
    }
    void* clblast = xgemmSide > 0 ? dlopen("libclblast.so.1", RTLD_NOW) : NULL;
    *(void**)&sgemm = clblast ? dlsym(clblast, "CLBlastSgemm") : NULL;
    if (sgemm)
        measure((Workload){"Xgemm", 2, xgemmSide}, launches);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
