/* Commands on two queues, or on one out-of-order queue, and every way to order them. */
#include "forms.h"

static cl_command_queue side, loose;
static cl_mem data;
static cl_event filled;

/* Starts a case with a fill of `data` on the given queue, which nothing has waited for. */
static void begin(cl_command_queue* queue) {
    side = keep(case_queue(c, 0));
    loose = keep(case_queue(c, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));
    data = keep(FILLED());
    FILL(*queue, data, 0, BYTES, AT_ONCE, &filled);
    keep(filled);
    clFlush(*queue);
}

CASE(flush_is_no_wait) {
    begin(&c.queue);
    faulty ? usleep(20000) : clFinish(c.queue);
    // finds unsynchronized warning: clEnqueueReadBuffer; reads buffer; after clEnqueueFillBuffer on queue 1
    READ(side, data, AT_ONCE);
}

CASE(barrier) {
    begin(&loose);
    if (!faulty)
        clEnqueueBarrierWithWaitList(loose, AT_ONCE, NULL);
    // finds unsynchronized warning: the same out-of-order queue
    READ(loose, data, AT_ONCE);
    clFinish(loose);
}

CASE(a_marker_holds_nothing_up) {
    begin(&loose);
    cl_event marker;
    clEnqueueMarkerWithWaitList(loose, AT_ONCE, &marker);
    // finds unsynchronized warning: clEnqueueFillBuffer
    READ(loose, data, faulty ? 0 : 1, faulty ? NULL : &marker);
    keep(marker);
    clFinish(loose);
}

CASE(barrier_for_the_wrong_event) {
    begin(&loose);
    cl_event unrelated;
    FILL(loose, keep(FILLED()), 0, BYTES, AT_ONCE, &unrelated);
    clEnqueueBarrierWithWaitList(loose, 1, faulty ? &unrelated : &filled, NULL);
    // finds unsynchronized warning: clEnqueueFillBuffer
    READ(loose, data, AT_ONCE);
    keep(unrelated);
    clFinish(loose);
}

CASE(through_a_third_queue) {
    begin(&c.queue);
    cl_event later, relayed;
    clEnqueueMarkerWithWaitList(c.queue, AT_ONCE, &later);
    clEnqueueMarkerWithWaitList(loose, faulty ? 0 : 1, faulty ? NULL : &later, &relayed);
    clEnqueueBarrierWithWaitList(side, AFTER(relayed), NULL);
    // finds unsynchronized warning: clEnqueueFillBuffer
    READ(side, data, AT_ONCE);
    keep(later), keep(relayed);
}

CASE(overwritten_while_read) {
    begin(&c.queue);
    clWaitForEvents(1, &filled);
    cl_mem out = keep(BUFFER(0));
    cl_kernel kernel = kernel_on("copy", data);
    SET(kernel, 1, out);
    RUN(kernel);
    READ(side, data, AT_ONCE);
    if (!faulty)
        READ(c.queue, out, AT_ONCE);
    // finds unsynchronized warning: writes buffer; kernel 'copy'; which reads
    clEnqueueWriteBuffer(side, data, CL_TRUE, 0, BYTES, host, AT_ONCE, NULL);
}

CASE(two_kernels) {
    begin(&c.queue);
    clFinish(c.queue);
    cl_kernel kernel = kernel_on("bump", data);
    RUN(kernel);
    // finds unsynchronized note: may write; argument 0 (v)
    LAUNCH(faulty ? side : c.queue, kernel, AT_ONCE, NULL);
    clFinish(side);
}

CASE(two_kernels_on_an_image) {
    begin(&c.queue);
    clFinish(c.queue);
    cl_mem image = keep(IMAGE(0, NULL));
    cl_sampler sampler = keep(SAMPLER());
    cl_kernel reader = kernel_on("sample", image);
    SET(reader, 1, sampler), SET(reader, 2, data);
    RUN(kernel_on("paint", image));
    // finds unsynchronized warning: 'sample'; reads image; 'paint'; which writes
    LAUNCH(faulty ? side : c.queue, reader, AT_ONCE, NULL);
    clFinish(side);
}

CASE(sub_buffers) {
    begin(&c.queue);
    clFinish(c.queue);
    cl_mem front = keep(PART(data, 0, faulty ? 640 : 512)), back = keep(PART(data, 512, 512));
    FILL(c.queue, front, 0, faulty ? 640 : 512, AT_ONCE, NULL);
    // finds unsynchronized warning: writes sub-buffer
    FILL(side, back, 0, 512, AT_ONCE, NULL);
    clFinish(side);
}

CASE(interleaved_columns) {
    begin(&c.queue);
    clFinish(c.queue);
    const size_t left[3] = {ROW / 2, SIDE, 1}, middle[3] = {faulty ? ROW / 2 - 4 : ROW / 2, 0, 0};
    clEnqueueWriteBufferRect(c.queue, data, 0, corner, corner, left, ROW, 0, 0, 0, host, AT_ONCE, NULL);
    // finds unsynchronized warning: clEnqueueWriteBufferRect
    clEnqueueWriteBufferRect(side, data, 1, middle, corner, left, ROW, 0, 0, 0, host, AT_ONCE, NULL);
}

CASE(svm) {
    begin(&c.queue);
    char* shared = clSVMAlloc(c.context, 0, 2 * BYTES, 0);
    clEnqueueSVMMemFill(c.queue, shared, host, 4, BYTES, AT_ONCE, NULL);
    // finds unsynchronized warning: clEnqueueSVMMemcpy; clEnqueueSVMMemFill
    clEnqueueSVMMemcpy(side, CL_TRUE, shared + (faulty ? 0 : BYTES), host, BYTES, AT_ONCE, NULL);
    clFinish(c.queue);
    clSVMFree(c.context, shared);
}

CASE(polling) {
    begin(&c.queue);
    for (cl_int status = CL_QUEUED; status != CL_COMPLETE; usleep(100))
        clGetEventInfo(filled, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    READ(side, data, AT_ONCE);
}

static int gate_is_open;

static void CL_CALLBACK open_gate(cl_event event, cl_int status, void* gate) {
    (void)event, (void)status;
    clSetUserEventStatus(gate, CL_COMPLETE);
    __atomic_store_n(&gate_is_open, 1, __ATOMIC_RELEASE);
}

CASE(callback_sets_a_user_event) {
    begin(&c.queue);
    cl_event gate = keep(clCreateUserEvent(c.context, &err));
    // finds unsynchronized warning: clEnqueueFillBuffer
    clEnqueueReadBuffer(side, data, CL_FALSE, 0, BYTES, other_host, AFTER(gate), NULL);
    faulty ? clSetUserEventStatus(gate, CL_COMPLETE)
           : clSetEventCallback(filled, CL_COMPLETE, open_gate, gate);
    clFinish(side);
    // The gate must not be released while the callback is still setting it.
    while (!faulty && !__atomic_load_n(&gate_is_open, __ATOMIC_ACQUIRE))
        usleep(100);
}

CASE(the_later_command_runs_first) {
    begin(&c.queue);
    clFinish(c.queue);
    cl_event gate = keep(clCreateUserEvent(c.context, &err));
    FILL(c.queue, data, 0, BYTES, AFTER(gate), NULL);
    READ(side, data, AT_ONCE);
    clSetUserEventStatus(gate, CL_COMPLETE);
}

static void* read_on_the_side(void* unused) {
    // finds unsynchronized warning: clEnqueueFillBuffer
    READ(side, data, AT_ONCE);
    return unused;
}

CASE(handed_to_another_thread) {
    begin(&c.queue);
    if (!faulty)
        clWaitForEvents(1, &filled);
    pthread_t thread;
    pthread_create(&thread, NULL, read_on_the_side, NULL);
    pthread_join(thread, NULL);
}

CASE(double_buffering) {
    begin(&c.queue);
    clFinish(c.queue);
    cl_mem slots[2] = {data, keep(FILLED())};
    cl_kernel kernels[2] = {kernel_on("bump", slots[0]), kernel_on("bump", slots[1])};
    cl_event written, used[2] = {filled, filled};
    clRetainEvent(filled), clRetainEvent(filled);
    for (int round = 0; round < 50; round++) {
        const int slot = round % 2, waits = faulty ? 0 : 1;
        // finds unsynchronized warning: kernel 'bump'; may write
        FILL(side, slots[slot], 0, BYTES, waits, waits ? &used[slot] : NULL, &written);
        clReleaseEvent(used[slot]);
        LAUNCH(c.queue, kernels[slot], AFTER(written), &used[slot]);
        clReleaseEvent(written);
    }
    keep(used[0]), keep(used[1]);
}
