/* Leaks, growth, mappings, unwritten memory and waste. */
#include "forms.h"

/* Lost in the faulty form, and otherwise released when the case ends. */
#define LOSE(handle) (faulty ? (void)(handle) : (void)keep(handle))

CASE(leaks) {
    // finds leak warning: Sampler; never released
    cl_sampler sampler = SAMPLER();
    // finds leak warning: (bump); keeps program 1 and context 1 alive
    cl_kernel kernel = KERNEL("bump");
    // finds leak warning: Queue
    cl_command_queue queue = clCreateCommandQueue(c.context, c.device, 0, &err);
    LOSE(sampler), LOSE(kernel), LOSE(queue);
    for (int i = 0; i < 3; i++) {
        // finds leak warning: 3 images (3 KiB in all)
        cl_mem image = IMAGE(CL_MEM_COPY_HOST_PTR, host);
        LOSE(image);
    }
    // finds leak warning: never freed
    void* shared = clSVMAlloc(c.context, CL_MEM_SVM_FINE_GRAIN_BUFFER, BYTES, 0);
    if (!faulty)
        clSVMFree(c.context, shared);
}

static void borrow(cl_mem buffer) {
    clRetainMemObject(buffer);
    clReleaseMemObject(buffer);
}

CASE(unmatched_retain) {
    // finds leak warning: Buffer
    cl_mem buffer = FILLED();
    borrow(buffer);
    if (faulty)
        clRetainMemObject(buffer); // the unmatched retain
    borrow(buffer);
    clReleaseMemObject(buffer);
}

CASE(events_pile_up) {
    enum { ROUNDS = 40, EACH = 30 };
    static cl_event events[ROUNDS * EACH];
    int held = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < EACH; i++)
            // finds growth warning: 40 host waits; 1,200 events
            clEnqueueMarkerWithWaitList(c.queue, AT_ONCE, &events[held++]);
        clFinish(c.queue);
        while ((!faulty || round == ROUNDS - 1) && held > 0)
            clReleaseEvent(events[--held]);
    }
}

CASE(buffers_pile_up) {
    for (int round = 0; round < 20; round++) {
        // finds growth warning: 20 buffers (80 MiB)
        cl_mem frame = clCreateBuffer(c.context, 0, 4 << 20, NULL, &err);
        clEnqueueWriteBuffer(c.queue, frame, CL_TRUE, 0, BYTES, host, AT_ONCE, NULL);
        faulty ? (void)keep(frame) : (void)clReleaseMemObject(frame);
    }
}

CASE(a_ring_of_buffers_is_not_growth) {
    cl_mem ring[20];
    for (int round = 0; round < 60; round++) {
        if (round >= 20)
            clReleaseMemObject(ring[round % 20]);
        ring[round % 20] = clCreateBuffer(c.context, 0, 4 << 20, NULL, &err);
        clEnqueueWriteBuffer(c.queue, ring[round % 20], CL_TRUE, 0, BYTES, host, AT_ONCE, NULL);
    }
    for (int i = 0; i < 20; i++)
        clReleaseMemObject(ring[i]);
}

CASE(left_mapped) {
    cl_mem image = keep(IMAGE(CL_MEM_COPY_HOST_PTR, host));
    size_t row;
    // finds never-unmapped warning: Image; CL_MAP_READ
    void* view = clEnqueueMapImage(c.queue, image, 1, CL_MAP_READ, corner, square, &row, NULL, 0, 0, 0, &err);
    void* shared = clSVMAlloc(c.context, 0, BYTES, 0);
    // finds never-unmapped warning: CL_MAP_WRITE
    clEnqueueSVMMap(c.queue, CL_TRUE, CL_MAP_WRITE, shared, BYTES, AT_ONCE, NULL);
    cl_kernel kernel = keep(KERNEL("bump"));
    clSetKernelArgSVMPointer(kernel, 0, shared);
    if (!faulty) {
        UNMAP(image, view);
        clEnqueueSVMUnmap(c.queue, shared, AT_ONCE, NULL);
    }
    // finds used-while-mapped warning: 'bump' may use; argument 0 (v); mapped for writing
    RUN(kernel);
    clFinish(c.queue);
    clSVMFree(c.context, shared);
}

CASE(used_while_mapped) {
    cl_mem whole = keep(FILLED()), other = keep(FILLED());
    cl_mem back = keep(PART(whole, BYTES / 2, BYTES / 2));
    void* view = MAP(whole, CL_MAP_READ, 0, faulty ? BYTES : BYTES / 2);
    clEnqueueCopyBuffer(c.queue, whole, other, 0, 0, BYTES, AT_ONCE, NULL);
    // finds used-while-mapped warning: writes sub-buffer; shares those bytes; mapped for reading
    FILL(c.queue, back, 0, 64, AT_ONCE, NULL);
    UNMAP(whole, view);

    view = MAP(whole, faulty ? CL_MAP_WRITE : CL_MAP_READ, 0, BYTES);
    // finds used-while-mapped warning: clEnqueueReadBuffer reads; mapped for writing
    READ(c.queue, whole, AT_ONCE);
    UNMAP(whole, view);
}

CASE(unwritten) {
    cl_mem half = keep(BUFFER(0)), target = keep(BUFFER(0));
    FILL(c.queue, half, 0, faulty ? BYTES / 2 : BYTES, AT_ONCE, NULL);
    // finds uninitialized-read warning: nothing has written those 512 bytes
    clEnqueueCopyBuffer(c.queue, half, target, BYTES / 2, 0, BYTES / 2, AT_ONCE, NULL);
    // finds uninitialized-read warning: 512 of those 1,024 bytes
    READ(c.queue, half, AT_ONCE);
    cl_kernel kernel = kernel_on("copy", half);
    SET(kernel, 1, target);
    const size_t fewer = N / 2;
    clEnqueueNDRangeKernel(c.queue, kernel, 1, NULL, &fewer, NULL, AT_ONCE, NULL);
    // finds uninitialized-read note: 'copy' may read; 512 of those 1,024 bytes
    RUN(kernel);
    READ(c.queue, target, AT_ONCE);

    cl_mem image = keep(IMAGE(0, NULL));
    cl_sampler sampler = keep(SAMPLER());
    kernel = kernel_on("sample", image);
    SET(kernel, 1, sampler), SET(kernel, 2, target);
    if (!faulty)
        RUN(kernel_on("paint", image));
    // finds uninitialized-read warning: 'sample' reads image; argument 0 (picture)
    RUN(kernel);

    void* shared = clSVMAlloc(c.context, faulty ? 0 : CL_MEM_SVM_FINE_GRAIN_BUFFER, BYTES, 0);
    // finds uninitialized-read warning: clEnqueueSVMMemcpy reads
    clEnqueueSVMMemcpy(c.queue, CL_TRUE, other_host, shared, BYTES, AT_ONCE, NULL);
    clSVMFree(c.context, shared);
}

CASE(unwritten_and_presumably_read) {
    cl_kernel kernel = kernel_on("mixed", keep(BUFFER(faulty ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE)));
    const cl_float4 scale = {{1}};
    SET(kernel, 1, scale);
    clSetKernelArg(kernel, 2, sizeof(cl_int), NULL);
    // finds uninitialized-read note: may read; argument 0 (v)
    clEnqueueTask(c.queue, kernel, AT_ONCE, NULL);
}

CASE(unwritten_column) {
    cl_mem grid = keep(BUFFER(0));
    const size_t column[3] = {8, SIDE, 1}, next[3] = {faulty ? 8 : 0, 0, 0};
    clEnqueueWriteBufferRect(c.queue, grid, 1, corner, corner, column, ROW, 0, 0, 0, host, AT_ONCE, NULL);
    // finds uninitialized-read warning: those 128 bytes
    clEnqueueReadBufferRect(c.queue, grid, 1, next, corner, column, ROW, 0, 0, 0, other_host, AT_ONCE, NULL);
}

CASE(other_ways_to_write) {
    cl_mem mapped = keep(BUFFER(0)), whole = keep(BUFFER(0)), late = keep(BUFFER(0));
    UNMAP(mapped, MAP(mapped, CL_MAP_READ | CL_MAP_WRITE, 0, BYTES));
    READ(c.queue, mapped, AT_ONCE);
    FILL(c.queue, keep(PART(whole, 0, BYTES / 2)), 0, BYTES / 2, AT_ONCE, NULL);
    FILL(c.queue, keep(PART(whole, BYTES / 2, BYTES / 2)), 0, BYTES / 2, AT_ONCE, NULL);
    READ(c.queue, whole, AT_ONCE);
    READ(c.queue, keep(clCreateBuffer(c.context, CL_MEM_USE_HOST_PTR, BYTES, host, &err)), AT_ONCE);

    cl_event gate = keep(clCreateUserEvent(c.context, &err));
    clEnqueueCopyBuffer(c.queue, late, whole, 0, 0, BYTES, AFTER(gate), NULL);
    clEnqueueWriteBuffer(keep(case_queue(c, 0)), late, CL_TRUE, 0, BYTES, host, AT_ONCE, NULL);
    clSetUserEventStatus(gate, CL_COMPLETE);
}

CASE(waste) {
    const size_t side = faulty ? 512 : SIDE; // Waste that costs next to nothing is no finding.
    // finds unused-buffer note: Image; never touched
    keep(clCreateImage2D(c.context, 0, &one_int, side, side, 0, NULL, &err));
    static char megabyte[1 << 20];
    for (int i = 0; i < (faulty ? 150 : 99); i++) {
        // finds object-churn note: 150 buffers
        clReleaseMemObject(clCreateBuffer(c.context, CL_MEM_COPY_HOST_PTR, sizeof megabyte, megabyte, &err));
    }
    cl_mem side_by_side[120];
    for (int i = 0; i < 120; i++)
        side_by_side[i] = FILLED();
    for (int i = 0; i < 120; i++)
        clReleaseMemObject(side_by_side[i]);

    const char* source = "kernel void nothing(void) {}";
    const char* options[] = {"-DA", "-DB", "-DC"};
    for (int i = 0; i < 3; i++) {
        cl_program again = keep(clCreateProgramWithSource(c.context, 1, &source, NULL, &err));
        // finds repeated-build note: built 3 times
        clBuildProgram(again, 0, NULL, options[faulty ? 0 : i], NULL, NULL);
    }

    cl_kernel kernel = kernel_on("poke", keep(FILLED()));
    const cl_long first = 0;
    SET(kernel, 1, first);
    const size_t wide[2] = {256, 256}, group[2] = {faulty ? 1 : 16, 1};
    // finds tiny-work-group note: 65,536 work-items in groups of 1
    clEnqueueNDRangeKernel(c.queue, kernel, 2, NULL, wide, group, AT_ONCE, NULL);
    clEnqueueTask(c.queue, kernel, AT_ONCE, NULL);
}

CASE(half_an_answer) {
    size_t count = faulty ? (size_t)1 << 40 : 0;
    // finds query-size warning: CL_CONTEXT_NUM_DEVICES with 4 bytes; reads 1,099,511,627,777 and not 1
    CHECK(clGetContextInfo(c.context, CL_CONTEXT_NUM_DEVICES, sizeof count, &count, NULL));
    count = (size_t)-1;
    CHECK(clGetDeviceInfo(c.device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof count, &count, NULL));
}

static void CL_CALLBACK count_build(cl_program built, void* count) {
    (void)built;
    ++*(int*)count;
}

CASE(one_callback_for_a_build) {
    const char* source = "kernel void idle(void) {}";
    cl_program built = keep(clCreateProgramWithSource(c.context, 1, &source, NULL, &err));
    int calls = 0;
    CHECK(clBuildProgram(built, 0, NULL, NULL, count_build, &calls));
    case_expect(calls, 1);
}
