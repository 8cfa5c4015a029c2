/* Mistakes that damage memory unless --sanitize steps in. */
#include "forms.h"

#include <sys/mman.h>

/* Releases now in the faulty form, and otherwise when the case ends. */
#define DROP(release, handle) (faulty ? (void)release(handle) : (void)keep(handle))

CASE(released_image) {
    cl_mem image = IMAGE(CL_MEM_COPY_HOST_PTR, host);
    DROP(clReleaseMemObject, image);
    // finds use-after-release error: clEnqueueReadImage is given image
    clEnqueueReadImage(c.queue, image, CL_TRUE, corner, square, 0, 0, other_host, AT_ONCE, NULL);
}

CASE(released_while_set_as_argument) {
    cl_mem in = FILLED(), out = keep(FILLED());
    cl_kernel kernel = kernel_on("copy", in);
    SET(kernel, 1, out);
    DROP(clReleaseMemObject, in);
    // finds use-after-release error: 'copy'; argument 0 (in)
    RUN(kernel);
}

CASE(released_sampler) {
    cl_kernel kernel = keep(KERNEL("sample"));
    cl_sampler sampler = SAMPLER();
    DROP(clReleaseSampler, sampler);
    // finds use-after-release error: argument 1 (how); sampler
    SET(kernel, 1, sampler);
}

CASE(released_event) {
    cl_event done;
    cl_mem buffer = keep(FILLED());
    FILL(c.queue, buffer, 0, BYTES, AT_ONCE, &done);
    clWaitForEvents(1, &done);
    DROP(clReleaseEvent, done);
    // finds use-after-release error: wait list of clEnqueueReadBuffer holds event
    READ(c.queue, buffer, AFTER(done));
}

CASE(released_queue_and_kernel) {
    cl_command_queue queue = case_queue(c, 0);
    cl_kernel kernel = KERNEL("bump");
    DROP(clReleaseCommandQueue, queue);
    DROP(clReleaseKernel, kernel);
    // finds use-after-release error: clFinish is given queue
    clFinish(queue);
    // finds use-after-release error: (bump)
    clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof other_host, other_host, NULL);
}

CASE(lingering_parent) {
    cl_mem whole = FILLED();
    keep(PART(whole, 0, 128));
    DROP(clReleaseMemObject, whole);
    // finds use-after-release note: keeps alive
    READ(c.queue, whole, AT_ONCE);
}

CASE(freed_svm) {
    void* memory = clSVMAlloc(c.context, CL_MEM_READ_WRITE, BYTES, 0);
    cl_kernel kernel = keep(KERNEL("bump"));
    clSetKernelArgSVMPointer(kernel, 0, memory);
    clEnqueueSVMMemcpy(c.queue, CL_TRUE, memory, host, BYTES, AT_ONCE, NULL);
    if (faulty)
        clSVMFree(c.context, memory);
    // finds use-after-release error: argument 0 (v)
    RUN(kernel);
    clFinish(c.queue);
    // finds over-release error: clSVMFree frees
    clSVMFree(c.context, memory);
}

CASE(released_twice) {
    cl_event event = clCreateUserEvent(c.context, &err);
    clSetUserEventStatus(event, CL_COMPLETE);
    cl_mem whole = FILLED();
    keep(PART(whole, 0, 128));
    if (faulty) {
        clReleaseEvent(event);
        clReleaseMemObject(whole);
    }
    // finds over-release error: user event
    clReleaseEvent(event);
    // finds over-release error: relies on
    clReleaseMemObject(whole);
}

CASE(two_contexts) {
    const Case second = faulty ? case_open(0, 0) : c;
    cl_mem foreign = keep(clCreateBuffer(second.context, CL_MEM_COPY_HOST_PTR, BYTES, host, &err));
    cl_mem own = keep(FILLED());
    cl_event marker;
    clEnqueueMarkerWithWaitList(second.queue, AT_ONCE, &marker);
    clWaitForEvents(1, &marker);
    keep(marker);
    cl_kernel kernel = keep(KERNEL("bump"));
    // finds context-mismatch error: (bump) of context 1; of context 2
    SET(kernel, 0, foreign);
    // finds context-mismatch error: CL_INVALID_CONTEXT
    clEnqueueCopyBuffer(c.queue, own, foreign, 0, 0, BYTES, AT_ONCE, NULL);
    // finds context-mismatch error: event
    READ(c.queue, own, AFTER(marker));
    if (faulty)
        case_close(second);
}

CASE(overruns) {
    cl_kernel kernel = kernel_on("poke", keep(FILLED()));
    const cl_long past = faulty ? N + 1 : N - 1, before = faulty ? -1 : 0;
    SET(kernel, 1, past);
    // finds out-of-bounds-write error: 'poke'; 8 bytes past the end; argument 0 (v)
    RUN(kernel);
    clFinish(c.queue);
    SET(kernel, 1, before);
    // finds out-of-bounds-write error: 4 bytes before the start
    RUN(kernel);
}

CASE(read_only_sub_buffer) {
    const cl_mem_flags access = faulty ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;
    cl_mem whole = keep(clCreateBuffer(c.context, access | CL_MEM_COPY_HOST_PTR, 2 * BYTES, host, &err));
    cl_kernel kernel = kernel_on("bump", keep(PART(whole, BYTES, BYTES)));
    // finds read-only-written error: 'bump'; argument 0 (v); CL_MEM_READ_ONLY
    RUN(kernel);
}

CASE(image_source_changed) {
    cl_mem image = keep(IMAGE(0, NULL));
    // finds host-memory-changed error: clEnqueueWriteImage; changed
    clEnqueueWriteImage(c.queue, image, !faulty, corner, square, 0, 0, other_host, AT_ONCE, NULL);
    other_host[5]++;
}

CASE(source_unmapped) {
    cl_mem buffer = keep(BUFFER(0));
    void* pages = mmap(NULL, BYTES, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    // finds host-memory-changed error: freed or unmapped
    clEnqueueWriteBuffer(c.queue, buffer, !faulty, 0, BYTES, pages, AT_ONCE, NULL);
    clFlush(c.queue);
    usleep(200000);
    munmap(pages, BYTES);
}

static void CL_CALLBACK ask_about(cl_event event, cl_int status, void* answered) {
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    __atomic_store_n((int*)answered, 1, __ATOMIC_RELEASE);
}

CASE(callback_may_use_its_released_event) {
    cl_event gate = keep(clCreateUserEvent(c.context, &err)), done;
    int answered = 0;
    clEnqueueMarkerWithWaitList(c.queue, AFTER(gate), &done);
    clSetEventCallback(done, CL_COMPLETE, ask_about, &answered);
    clReleaseEvent(done);
    clSetUserEventStatus(gate, CL_COMPLETE);
    while (!__atomic_load_n(&answered, __ATOMIC_ACQUIRE))
        usleep(100);
}
