/* Host memory that belongs to a memory object, written with no map, and the ways in which that is allowed. */
#include "forms.h"

static cl_int* own;

/* Each case has memory of its own, since objects that share some are not compared. */
#define OVER_HOST(flags)                                                                                     \
    clCreateBuffer(c.context, (flags) | CL_MEM_USE_HOST_PTR, BYTES, own = fresh_memory(), &err)

static cl_int* fresh_memory(void) {
    static _Alignas(4096) cl_int pages[24][1024];
    static int used;
    return pages[used++];
}

static void change(cl_mem buffer, size_t index) {
    cl_int* view = faulty ? own : MAP(buffer, CL_MAP_WRITE, 0, BYTES);
    view[index] += 5;
    if (!faulty)
        UNMAP(buffer, view);
}

CASE(between_two_launches) {
    cl_mem buffer = keep(OVER_HOST(0));
    cl_kernel kernel = kernel_on("bump", buffer);
    RUN(kernel);
    clFinish(c.queue);
    change(buffer, 100);
    // sanitized finds host-access-unmapped warning: Kernel 'bump'; argument 0 (v); near byte 384
    RUN(kernel);
}

CASE(an_input_with_no_wait) {
    cl_mem in = keep(OVER_HOST(CL_MEM_READ_ONLY)), out = keep(BUFFER(0));
    cl_kernel kernel = kernel_on("copy", in);
    SET(kernel, 1, out);
    // sanitized finds host-memory-changed error: kernel 'copy'; argument 0 (in)
    RUN(kernel);
    change(in, 0);
    // sanitized finds host-access-unmapped warning: Kernel 'copy'; argument 0 (in)
    RUN(kernel);
}

CASE(before_a_copy) {
    cl_mem buffer = keep(OVER_HOST(0));
    change(buffer, N - 1);
    // sanitized finds host-access-unmapped warning: clEnqueueCopyBuffer; CL_MEM_USE_HOST_PTR
    clEnqueueCopyBuffer(c.queue, buffer, keep(BUFFER(0)), 0, 0, BYTES, AT_ONCE, NULL);
}

CASE(after_a_map_for_reading) {
    cl_mem buffer = keep(OVER_HOST(0));
    UNMAP(buffer, MAP(buffer, CL_MAP_READ, 0, BYTES));
    clFinish(c.queue);
    change(buffer, 7);
    // sanitized finds host-access-unmapped warning: Kernel 'bump'
    RUN(kernel_on("bump", buffer));
}

CASE(an_image_with_a_pitch) {
    own = fresh_memory();
    cl_mem image =
        keep(clCreateImage2D(c.context, CL_MEM_USE_HOST_PTR, &one_int, SIDE, SIDE, 2 * ROW, own, &err));
    own[faulty ? 2 * SIDE : SIDE] = 1; /* The bytes between rows are the program's. */
    // sanitized finds host-access-unmapped warning: clEnqueueReadImage; image
    clEnqueueReadImage(c.queue, image, CL_TRUE, corner, square, 0, 0, other_host, AT_ONCE, NULL);
}

CASE(written_after_the_unmap) {
    cl_mem buffer = keep(BUFFER(CL_MEM_ALLOC_HOST_PTR));
    cl_int* view = MAP(buffer, CL_MAP_WRITE, 0, BYTES);
    memset(view, 0, BYTES);
    // sanitized finds host-access-unmapped warning: wrote through the mapped pointer; this clEnqueueUnmap
    UNMAP(buffer, view);
    if (faulty)
        view[9] = 1;
    RUN(kernel_on("bump", buffer));
}

CASE(a_pointer_kept_for_the_next_round) {
    cl_mem buffer = keep(FILLED());
    cl_int* view = MAP(buffer, CL_MAP_WRITE, 0, BYTES);
    // sanitized finds host-access-unmapped warning: wrote through the mapped pointer
    UNMAP(buffer, view);
    RUN(kernel_on("bump", buffer));
    clFinish(c.queue);
    if (faulty)
        view[N - 1] = 77;
}

CASE(coarse_grained_svm) {
    cl_int* shared = clSVMAlloc(c.context, CL_MEM_READ_WRITE, BYTES, 0);
    clEnqueueSVMMap(c.queue, CL_TRUE, CL_MAP_WRITE, shared, BYTES, AT_ONCE, NULL);
    memset(shared, 0, BYTES);
    // sanitized finds host-access-unmapped warning: after this clEnqueueSVMUnmap
    clEnqueueSVMUnmap(c.queue, shared, AT_ONCE, NULL);
    if (faulty)
        shared[0] = 1;
    cl_kernel kernel = keep(KERNEL("bump"));
    clSetKernelArgSVMPointer(kernel, 0, shared);
    RUN(kernel);
    clFinish(c.queue);
    clSVMFree(c.context, shared);
}

/* The rest is right, with or without `faulty`. */
CASE(sent_and_fetched_in_place) {
    cl_mem buffer = keep(OVER_HOST(0));
    cl_kernel kernel = kernel_on("bump", buffer);
    for (int round = 0; round < 3; round++) {
        memset(own, round, BYTES);
        for (size_t half = 0; half < 2; half++)
            clEnqueueWriteBuffer(c.queue, buffer, CL_TRUE, half * BYTES / 2, BYTES / 2, own + half * N / 2,
                                 AT_ONCE, NULL);
        RUN(kernel);
        RUN(kernel);
        clEnqueueReadBuffer(c.queue, buffer, CL_TRUE, 0, BYTES, own, AT_ONCE, NULL);
    }
}

CASE(changed_by_the_device_in_other_ways) {
    cl_mem buffer = keep(OVER_HOST(0));
    cl_kernel whole = kernel_on("bump", buffer);
    RUN(kernel_on("bump", keep(PART(buffer, 0, BYTES))));
    clFinish(c.queue);
    RUN(whole);
    FILL(c.queue, buffer, 0, BYTES, AT_ONCE, NULL);
    clFinish(c.queue);
    RUN(whole);
    clFinish(c.queue);
    RUN(kernel_on("bump", keep(clCreateBuffer(c.context, CL_MEM_USE_HOST_PTR, BYTES, own, &err))));
    clFinish(c.queue);
    RUN(whole);
}

CASE(one_of_two_mappings_stays_open) {
    cl_mem buffer = keep(FILLED());
    cl_int *first = MAP(buffer, CL_MAP_WRITE, 0, BYTES / 2),
           *second = MAP(buffer, CL_MAP_WRITE, BYTES / 2, BYTES / 2);
    UNMAP(buffer, first);
    second[0] = 1;
    UNMAP(buffer, second);
    RUN(kernel_on("bump", buffer));
}

CASE(reused_after_the_last_command) {
    cl_mem buffer = keep(OVER_HOST(0));
    UNMAP(buffer, MAP(buffer, CL_MAP_WRITE, 0, BYTES));
    clFinish(c.queue);
    own[0] = 3;
}

CASE(changed_while_a_launch_reads_it) {
    /* The parameter is not const, so only the kernel's code tells that the change is not its own. */
    cl_kernel kernel =
        keep(case_kernel(c, "kernel void k(global int* in, global int* out) { out[0] = in[0]; }", "k"));
    cl_mem in = keep(OVER_HOST(0)), out = keep(BUFFER(0));
    CHECK(SET(kernel, 0, in));
    CHECK(SET(kernel, 1, out));
    // sanitized finds host-memory-changed error: kernel 'k'; argument 0 (in)
    CHECK(clEnqueueTask(c.queue, kernel, AT_ONCE, NULL));
    if (!faulty)
        CHECK(clFinish(c.queue));
    own[N - 1]++;
}

CASE(changed_by_launches_and_transfers) {
    cl_mem shared = keep(OVER_HOST(0)), out = keep(BUFFER(0));
    cl_kernel copy = kernel_on("copy", shared), bump = kernel_on("bump", shared);
    CHECK(SET(copy, 1, out));
    for (int round = 0; round < 3; round++) {
        CHECK(RUN(copy));
        CHECK(RUN(bump));
        CHECK(RUN(copy));
        CHECK(clEnqueueCopyBuffer(c.queue, out, shared, 0, 4, BYTES - 4, AT_ONCE, NULL));
        CHECK(RUN(copy));
        int* view = MAP(shared, CL_MAP_WRITE, 0, BYTES);
        view[0]++;
        CHECK(UNMAP(shared, view));
    }
    /* The first is over, though the program can't know that, when one that might have written follows. */
    cl_kernel look =
        keep(case_kernel(c, "kernel void look(global int* v, global int* out) { out[0] = v[0]; }", "look"));
    CHECK(SET(look, 0, shared));
    CHECK(SET(look, 1, out));
    CHECK(RUN(kernel_on("bump", shared)));
    CHECK(clFlush(c.queue));
    usleep(200000);
    CHECK(clEnqueueTask(c.queue, look, AT_ONCE, NULL));
}
