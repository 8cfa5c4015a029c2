/* Programs with many cases each: the kinds of mistake that the rules know, in as many forms as there are.

   `PROGRAM faulty [CASE]` makes the mistakes, and `PROGRAM fixed [CASE]` avoids them. A comment
   `finds RULE SEVERITY: WORDS; WORDS` says what must be found on the line below it; nothing else may be.
   `sanitized finds ...` says the same for a run with --sanitize alone. */
#pragma once

#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "tests/programs/mistakes/case.h"

#include <pthread.h>
#include <stdbool.h>
#include <unistd.h>

enum { N = 256, BYTES = N * sizeof(cl_int), SIDE = 16, ROW = SIDE * sizeof(cl_int) };

static bool faulty;
static Case c;
static cl_program program;
static cl_int err;
static cl_int host[4 * N], other_host[4 * N];
static const size_t items = N, corner[3] = {0, 0, 0}, square[3] = {SIDE, SIDE, 1};
static const cl_image_format one_int = {CL_R, CL_SIGNED_INT32};

static const char* const kernel_source =
    "kernel void bump(global int* v) { v[get_global_id(0)] += 1; }\n"
    "kernel void copy(global const int* in, global int* out) { out[get_global_id(0)] = in[get_global_id(0)]; "
    "}\n"
    "kernel void poke(global int* v, long at) { if (get_global_id(0) == 0) v[at] = 7; }\n"
    "kernel void mixed(global int* v, float4 scale, local int* scratch) { scratch[0] = v[0] * scale.x; }\n"
    "kernel void sample(read_only image2d_t picture, sampler_t how, global int* out) {\n"
    "    out[get_global_id(0)] = read_imagei(picture, how, (int2)(0, 0)).x;\n"
    "}\n"
    "kernel void paint(write_only image2d_t picture) { write_imagei(picture, (int2)(0, 0), (int4)(1)); }\n"
    "kernel __attribute__((reqd_work_group_size(8, 1, 1))) void eights(global int* v) { v[0] = 0; }\n"
    "kernel void spin(volatile global int* v) { while (v[0] == 0) {} }\n";

/* Macros, so that the site of each call is the line of its case. */
#define BUFFER(flags) clCreateBuffer(c.context, flags, BYTES, NULL, &err)
#define FILLED() clCreateBuffer(c.context, CL_MEM_COPY_HOST_PTR, BYTES, host, &err)
#define PART(parent, from, size)                                                                             \
    clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){from, size}, &err)
#define IMAGE(flags, data) clCreateImage2D(c.context, flags, &one_int, SIDE, SIDE, 0, data, &err)
#define SAMPLER() clCreateSampler(c.context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, &err)
#define KERNEL(name) clCreateKernel(program, name, &err)
#define SET(kernel, index, value) clSetKernelArg(kernel, index, sizeof(value), &(value))
#define AFTER(event) 1, &(event)
#define AT_ONCE 0, NULL
#define LAUNCH(queue, kernel, ...) clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, __VA_ARGS__)
#define RUN(kernel) LAUNCH(c.queue, kernel, AT_ONCE, NULL)
#define READ(queue, buffer, ...)                                                                             \
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, other_host, __VA_ARGS__, NULL)
#define FILL(queue, buffer, from, size, ...)                                                                 \
    clEnqueueFillBuffer(queue, buffer, host, 4, from, size, __VA_ARGS__)
#define MAP(buffer, flags, from, size)                                                                       \
    clEnqueueMapBuffer(c.queue, buffer, CL_TRUE, flags, from, size, AT_ONCE, NULL, &err)
#define UNMAP(memory, view) clEnqueueUnmapMemObject(c.queue, memory, view, AT_ONCE, NULL)

/* What keep() is given is released when the case ends. */
static struct {
    void* handle;
    cl_int (*release)(void*);
} kept[64];
static int kept_count;

static inline void* keep_until_the_end(void* handle, cl_int (*release)(void*)) {
    kept[kept_count].handle = handle;
    kept[kept_count++].release = release;
    return handle;
}
#define keep(handle)                                                                                         \
    keep_until_the_end(handle, (cl_int(*)(void*)) _Generic((handle),                                         \
                           cl_mem: clReleaseMemObject,                                                       \
                           cl_kernel: clReleaseKernel,                                                       \
                           cl_event: clReleaseEvent,                                                         \
                           cl_sampler: clReleaseSampler,                                                     \
                           cl_program: clReleaseProgram,                                                     \
                           cl_command_queue: clReleaseCommandQueue))

/* A kernel whose first argument is set. */
static inline cl_kernel kernel_on(const char* name, cl_mem memory) {
    cl_kernel kernel = keep(KERNEL(name));
    CHECK(SET(kernel, 0, memory));
    return kernel;
}

static struct {
    const char* name;
    void (*run)(void);
} cases[128];
static int case_count;

#define CASE(id)                                                                                             \
    static void id(void);                                                                                    \
    __attribute__((constructor)) static void add_##id(void) {                                                \
        cases[case_count].name = #id;                                                                        \
        cases[case_count++].run = id;                                                                        \
    }                                                                                                        \
    static void id(void)

int main(int argc, char** argv) {
    faulty = !case_is_fixed(argc, argv);
    c = case_open(!faulty, 0);
    const char* source = kernel_source;
    program = clCreateProgramWithSource(c.context, 1, &source, NULL, &err);
    CHECK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    for (int i = 0; i < case_count; i++) {
        if (argc > 2 && strcmp(argv[2], cases[i].name) != 0)
            continue;
        cases[i].run();
        clFinish(c.queue);
        while (kept_count-- > 0)
            kept[kept_count].release(kept[kept_count].handle);
        kept_count = 0;
    }
    clReleaseProgram(program);
    (void)other_host, (void)items, (void)corner, (void)square, (void)one_int;
    return case_close(c);
}
