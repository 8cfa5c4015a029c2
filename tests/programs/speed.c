/* Loops that waste time, each beside one that looks much like it and has a reason.
 *
 *   speed MODE
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { items = 1 << 18, bytes = items * sizeof(int), rounds = 1000 };

static const char* source = "kernel void add(global int* v) { v[get_global_id(0)] += 1; }"
                            "kernel void stir(global uint* v, int n) {"
                            "    for (int i = get_global_id(0); i < n; i += get_global_size(0))"
                            "        for (int round = 0; round < 200; round++)"
                            "            v[i] = (v[i] ^ v[i] >> 7) * 2654435761u;"
                            "}";
static cl_context context;
static cl_device_id device;
static cl_command_queue queue;
static cl_program program;
static cl_kernel kernel;
static cl_mem data;
static int host[items];

static void launch(cl_command_queue on, cl_event* event) {
    const size_t global = 64;
    clEnqueueNDRangeKernel(on, kernel, 1, NULL, &global, NULL, 0, NULL, event);
}

static cl_mem make_buffer(cl_mem_flags flags) {
    cl_mem made = clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, bytes, host, NULL);
    return made;
}

static void finish_each(void) {
    for (int round = 0; round < rounds; round++) {
        launch(queue, NULL);
        clFinish(queue); /* finish_each */
    }
}

static void wait_on_events(int profiles) {
    for (int round = 0; round < rounds; round++) {
        cl_event done;
        cl_ulong end;
        launch(queue, &done);
        clWaitForEvents(1, &done); /* wait_each */
        if (profiles)
            clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
        clReleaseEvent(done);
    }
}

static void wait_each(void) {
    wait_on_events(0);
}

static void wait_to_profile(void) {
    wait_on_events(1);
}

static void wait_for_reads(void) {
    for (int round = 0; round < rounds; round++) {
        launch(queue, NULL);
        clEnqueueReadBuffer(queue, data, CL_FALSE, 0, 1 << 15, host, 0, NULL, NULL);
        clFinish(queue);
    }
}

static void take_turns(cl_command_queue first, cl_command_queue second) {
    for (int round = 0; round < rounds; round++) {
        launch(round % 2 ? first : second, NULL);
        clFinish(round % 2 ? first : second);
    }
    clReleaseCommandQueue(second);
}

static void wait_across_queues(void) {
    take_turns(queue, clCreateCommandQueue(context, device, 0, NULL));
}

static void wait_out_of_order(void) {
    cl_command_queue loose =
        clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    take_turns(loose, loose);
}

static void wait_seldom(void) {
    for (int round = 0; round < 25; round++) {
        launch(queue, NULL);
        clFinish(queue);
    }
    sleep(2);
    launch(queue, NULL);
}

static void trips(cl_mem target, int hostWorks) {
    for (int round = 0; round < 100; round++) {
        clEnqueueReadBuffer(queue, data, CL_TRUE, 0, bytes, host, 0, NULL, NULL);
        for (int i = 0; hostWorks && i < items; i++)
            host[i] = host[i] / 3 + 1;
        clEnqueueWriteBuffer(queue, target, CL_TRUE, 0, bytes, host, 0, NULL, NULL); /* trip */
        launch(queue, NULL);
    }
}

static void trip_back(void) {
    trips(data, 0);
}

static void trip_across(void) {
    cl_mem other = make_buffer(0);
    trips(other, 0);
    clReleaseMemObject(other);
}

static void trip_with_work(void) {
    trips(data, 1);
}

/* Makes a driver that allocates lazily do so now. */
static void touch_new_buffers(void) {
    cl_mem made[64];
    for (int i = 0; i < 64; i++)
        made[i] = make_buffer(0);
    for (int i = 0; i < 64; i++) {
        clEnqueueReadBuffer(queue, made[i], CL_TRUE, 0, bytes, host, 0, NULL, NULL);
        clEnqueueWriteBuffer(queue, made[i], CL_TRUE, 0, bytes, host, 0, NULL, NULL);
    }
    for (int i = 0; i < 64; i++)
        clReleaseMemObject(made[i]);
}

static void write_rows(void) {
    for (int row = 0; row < 4000; row++)
        clEnqueueWriteBuffer(queue, data, CL_TRUE, row * 128, 100, host, 0, NULL, NULL); /* write_rows */
}

static void write_pinned_and_not(void) {
    cl_mem staging = make_buffer(CL_MEM_ALLOC_HOST_PTR);
    void* pinned = clEnqueueMapBuffer(queue, staging, CL_TRUE, CL_MAP_WRITE, 0, bytes, 0, NULL, NULL, NULL);
    for (int round = 0; round < 120; round++) {
        clEnqueueWriteBuffer(queue, data, CL_TRUE, 0, bytes, pinned, 0, NULL, NULL);
        clEnqueueWriteBuffer(queue, data, CL_TRUE, 0, bytes, host, 0, NULL, NULL); /* pageable */
    }
    clEnqueueUnmapMemObject(queue, staging, pinned, 0, NULL, NULL);
    clReleaseMemObject(staging);
}

static void collect(int whileWorking) {
    cl_mem history[16];
    for (int round = 0; round < 16; round++) {
        history[round] = make_buffer(0);
        clEnqueueWriteBuffer(queue, history[round], CL_TRUE, 0, bytes, host, 0, NULL, NULL);
        if (whileWorking)
            launch(queue, NULL);
    }
    for (int round = 0; round < 16 && !whileWorking; round++)
        launch(queue, NULL);
    for (int round = 0; round < 16; round++)
        clReleaseMemObject(history[round]);
}

static void keep_snapshots(void) {
    collect(1);
}

static void load_then_work(void) {
    collect(0);
}

static void stir_with(size_t global, size_t local) {
    const int count = items;
    cl_kernel stir = clCreateKernel(program, "stir", NULL);
    clSetKernelArg(stir, 0, sizeof data, &data);
    clSetKernelArg(stir, 1, sizeof count, &count);
    clEnqueueNDRangeKernel(queue, stir, 1, NULL, &global, &local, 0, NULL, NULL); /* stir */
    clReleaseKernel(stir);
}

static void stir_in_one_group(void) {
    stir_with(64, 64);
}

static void stir_in_many_groups(void) {
    stir_with(items, 64);
}

#define MODE(name) {#name, name}
static const struct {
    const char* name;
    void (*run)(void);
} modes[] = {MODE(finish_each),          MODE(wait_each),          MODE(wait_to_profile),
             MODE(wait_for_reads),       MODE(wait_across_queues), MODE(wait_out_of_order),
             MODE(wait_seldom),          MODE(trip_back),          MODE(trip_across),
             MODE(trip_with_work),       MODE(touch_new_buffers),  MODE(write_rows),
             MODE(write_pinned_and_not), MODE(keep_snapshots),     MODE(load_then_work),
             MODE(stir_in_one_group),    MODE(stir_in_many_groups)};

int main(int argc, char** argv) {
    cl_platform_id platform;
    if (argc < 2 || clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        return 1;
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, "", NULL, NULL);
    kernel = clCreateKernel(program, "add", NULL);
    data = make_buffer(0);
    clSetKernelArg(kernel, 0, sizeof data, &data);
    launch(queue, NULL);
    clFinish(queue);

    int status = 2;
    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++) {
        if (strcmp(modes[i].name, argv[1]) == 0) {
            modes[i].run();
            status = 0;
        }
    }
    clFinish(queue);
    clReleaseMemObject(data);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return status;
}
