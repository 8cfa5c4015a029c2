/* Arguments that share memory with each other, and kernels whose arguments threads share. */
#include "forms.h"

static cl_kernel aliasing_kernel(const char* name) {
    static cl_program built;
    if (!built) {
        const char* source =
            "kernel void shift(global const int* restrict in, global int* restrict out) { out[0] = in[1]; }\n"
            "kernel void half_promised(global const int* in, global int* restrict out) { out[0] = in[1]; }\n"
            "kernel void add(global const int* restrict a, global const int* restrict b, global int* "
            "restrict c) {\n"
            "    c[0] = a[0] + b[0];\n"
            "}\n"
            "kernel void flip(read_only image2d_t in, write_only image2d_t out) {\n"
            "    write_imagei(out, (int2)(0, 0), read_imagei(in, (int2)(1, 1)));\n"
            "}\n"
            "kernel void both(read_only image2d_t a, read_only image2d_t b, global int* out) {\n"
            "    out[0] = read_imagei(a, (int2)(0, 0)).x + read_imagei(b, (int2)(0, 0)).x;\n"
            "}\n";
        built = keep(clCreateProgramWithSource(c.context, 1, &source, NULL, &err));
        CHECK(clBuildProgram(built, 0, NULL, NULL, NULL, NULL));
    }
    return keep(clCreateKernel(built, name, &err));
}

static cl_kernel given(cl_kernel kernel, cl_mem first, cl_mem second) {
    SET(kernel, 0, first);
    SET(kernel, 1, second);
    return kernel;
}

CASE(aliases) {
    cl_mem whole = keep(FILLED()), other = keep(FILLED()), front = keep(PART(whole, 0, BYTES / 2)),
           back = keep(PART(whole, BYTES / 2, BYTES / 2));
    // finds aliased-arguments warning: as both argument 0 (in) and argument 1 (out); both are restrict
    RUN(given(aliasing_kernel("shift"), whole, faulty ? whole : other));
    // finds aliased-arguments warning: sub-buffer; shares its bytes
    RUN(given(aliasing_kernel("shift"), faulty ? whole : front, back));
    // finds aliased-arguments warning: although argument 1 (out) is restrict
    RUN(given(aliasing_kernel("half_promised"), whole, faulty ? whole : other));

    cl_mem picture = keep(IMAGE(CL_MEM_COPY_HOST_PTR, host)), spare = keep(IMAGE(0, NULL));
    // finds aliased-arguments warning: reads the image that it writes
    RUN(given(aliasing_kernel("flip"), picture, faulty ? picture : spare));

    cl_int* shared = clSVMAlloc(c.context, CL_MEM_READ_WRITE, 2 * BYTES, 0);
    clEnqueueSVMMemFill(c.queue, shared, host, 4, 2 * BYTES, AT_ONCE, NULL);
    cl_kernel kernel = aliasing_kernel("shift");
    clSetKernelArgSVMPointer(kernel, 0, shared);
    clSetKernelArgSVMPointer(kernel, 1, shared + (faulty ? 1 : N));
    // finds aliased-arguments warning: SVM allocation
    RUN(kernel);
    clFinish(c.queue);
    clSVMFree(c.context, shared);

    /* Reading twice is fine, and so is working in place with no promise. */
    kernel = given(aliasing_kernel("add"), whole, whole);
    SET(kernel, 2, other);
    RUN(kernel);
    kernel = given(aliasing_kernel("both"), picture, picture);
    SET(kernel, 2, other);
    RUN(kernel);
    RUN(given(keep(KERNEL("copy")), whole, whole));
}

static cl_kernel poke;
static cl_mem mine, theirs;

static void on_another_thread(void* (*work)(void*)) {
    pthread_t thread;
    pthread_create(&thread, NULL, work, NULL);
    pthread_join(thread, NULL);
}

static void set_up(cl_mem buffer, cl_long at) {
    SET(poke, 0, buffer);
    SET(poke, 1, at);
}

static void* set_theirs(void* unused) {
    set_up(theirs, 2);
    return unused;
}

static void* run_theirs(void* unused) {
    set_up(theirs, 2);
    RUN(poke);
    return unused;
}

static void* run_as_it_is(void* unused) {
    RUN(poke);
    return unused;
}

static void begin(void) {
    poke = keep(KERNEL("poke"));
    mine = keep(FILLED());
    theirs = keep(FILLED());
}

CASE(overtaken_before_the_launch) {
    begin();
    set_up(mine, 1);
    on_another_thread(run_theirs);
    if (!faulty)
        set_up(mine, 1);
    // finds shared-kernel warning: Thread 1 launches kernel 'poke'; argument 0 (v)
    RUN(poke);
}

CASE(only_a_value_differs) {
    begin();
    set_up(theirs, faulty ? 1 : 2);
    on_another_thread(set_theirs);
    // finds shared-kernel warning: argument 1 (at)
    RUN(poke);
}

CASE(set_once_and_launched_twice) {
    begin();
    set_up(mine, 1);
    RUN(poke);
    on_another_thread(run_theirs);
    if (!faulty)
        set_up(mine, 1);
    // finds shared-kernel warning: argument 0 (v)
    RUN(poke);
}

/* These are right, with or without `faulty`. */
CASE(handed_over_in_both_directions) {
    begin();
    set_up(mine, 1);
    on_another_thread(run_as_it_is);
    on_another_thread(set_theirs);
    RUN(poke);
}

CASE(set_up_elsewhere_after_a_warm_up) {
    begin();
    set_up(mine, 1);
    RUN(poke);
    on_another_thread(set_theirs);
    RUN(poke);
}
