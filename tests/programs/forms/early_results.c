/* The target of a non-blocking read or map, touched too early, and correct programs that come close to it. */
#include "forms.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>

static volatile cl_int sink;

#define FETCH(queue, buffer, target, bytes, event)                                                           \
    clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, bytes, target, AT_ONCE, event)

static void wait_if_fixed(void) {
    if (!faulty)
        clFinish(c.queue);
}

CASE(a_pause_is_no_wait) {
    // sanitized finds result-not-ready error: non-blocking clEnqueueReadBuffer; buffer
    FETCH(c.queue, keep(FILLED()), other_host, BYTES, NULL);
    clFlush(c.queue);
    usleep(20000);
    wait_if_fixed();
    sink = other_host[N - 1]; // the early touch
}

CASE(the_wrong_event) {
    cl_mem buffer = keep(FILLED());
    cl_event launched, fetched;
    LAUNCH(c.queue, kernel_on("bump", buffer), AT_ONCE, &launched);
    cl_int count;
    // sanitized finds result-not-ready error: clEnqueueReadBuffer
    FETCH(c.queue, buffer, &count, sizeof count, &fetched);
    clWaitForEvents(1, faulty ? &launched : &fetched);
    sink = count;
    clFinish(c.queue);
    keep(launched), keep(fetched);
}

CASE(the_wrong_queue) {
    cl_command_queue side = keep(case_queue(c, 0));
    // sanitized finds result-not-ready error: clEnqueueReadBuffer
    FETCH(side, keep(FILLED()), other_host, BYTES, NULL);
    clFinish(faulty ? c.queue : side);
    memcpy(host + 2 * N, other_host, items * sizeof(cl_int));
    clFinish(side);
}

CASE(out_of_order) {
    cl_command_queue loose = keep(case_queue(c, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));
    cl_mem buffer = keep(FILLED());
    // sanitized finds result-not-ready error: clEnqueueReadBuffer
    FETCH(loose, buffer, host + 2 * N, BYTES, NULL);
    if (!faulty)
        clEnqueueBarrierWithWaitList(loose, AT_ONCE, NULL);
    READ(loose, buffer, AT_ONCE);
    sink = host[2 * N];
    clFinish(loose);
}

CASE(the_wrong_slot) {
    cl_mem buffer = keep(FILLED());
    cl_event fetched[2];
    for (int round = 0; round < 40; round++) {
        const int slot = round % 2;
        // sanitized finds result-not-ready error: clEnqueueReadBuffer
        FETCH(c.queue, buffer, other_host + slot * N, BYTES, &fetched[slot]);
        if (round == 0)
            continue;
        clWaitForEvents(1, &fetched[!slot]);
        clReleaseEvent(fetched[!slot]);
        sink = other_host[(faulty ? slot : !slot) * N];
    }
    keep(fetched[1]);
}

CASE(a_map) {
    cl_mem buffer = keep(FILLED());
    // sanitized finds result-not-ready error: clEnqueueMapBuffer; the map had finished
    cl_int* view = clEnqueueMapBuffer(c.queue, buffer, CL_FALSE, CL_MAP_WRITE, 0, BYTES, AT_ONCE, NULL, &err);
    wait_if_fixed();
    view[0] = 1;
    UNMAP(buffer, view);
}

CASE(an_image) {
    cl_mem image = keep(IMAGE(CL_MEM_COPY_HOST_PTR, host));
    // sanitized finds result-not-ready error: clEnqueueReadImage; image
    clEnqueueReadImage(c.queue, image, CL_FALSE, corner, square, 2 * ROW, 0, other_host, AT_ONCE, NULL);
    sink = other_host[SIDE]; /* Between two rows. */
    wait_if_fixed();
    sink = other_host[2 * SIDE * (SIDE - 1) + SIDE - 1];
}

CASE(as_a_kernels_argument) {
    cl_mem buffer = keep(FILLED());
    cl_kernel kernel = kernel_on("poke", buffer);
    static cl_long at;
    // sanitized finds result-not-ready error: clEnqueueReadBuffer
    FETCH(c.queue, buffer, &at, sizeof at, NULL);
    wait_if_fixed();
    SET(kernel, 1, at);
}

CASE(compared_by_the_c_library) {
    // sanitized finds result-not-ready error: clEnqueueReadBuffer
    FETCH(c.queue, keep(FILLED()), other_host, 16, NULL);
    wait_if_fixed();
    sink = memcmp(other_host, host, items / 16);
}

static void* consume(void* gate) {
    pthread_barrier_wait(gate);
    sink = other_host[0];
    return NULL;
}

CASE(on_a_thread_that_makes_no_calls) {
    pthread_barrier_t gate;
    pthread_barrier_init(&gate, NULL, 2);
    pthread_t thread;
    pthread_create(&thread, NULL, consume, &gate);
    // sanitized finds result-not-ready error: clEnqueueReadBuffer
    FETCH(c.queue, keep(FILLED()), other_host, BYTES, NULL);
    wait_if_fixed();
    pthread_barrier_wait(&gate);
    pthread_join(thread, NULL);
}

static void CL_CALLBACK consume_and_tell(cl_event event, cl_int status, void* told) {
    (void)event, (void)status;
    sink = other_host[0];
    *(_Atomic bool*)told = true;
}

/* Every other way to know is right, with or without `faulty`. */
CASE(known_in_other_ways) {
    cl_command_queue side = keep(case_queue(c, 0));
    cl_mem buffer = keep(FILLED());
    cl_event fetched, relayed;
    FETCH(c.queue, buffer, other_host, BYTES, &fetched);
    clEnqueueMarkerWithWaitList(side, AFTER(fetched), &relayed);
    clFlush(c.queue);
    clWaitForEvents(1, &relayed);
    sink = other_host[0];
    keep(fetched), keep(relayed);

    FETCH(c.queue, buffer, other_host, BYTES, &fetched);
    clFlush(c.queue);
    for (cl_int status = CL_QUEUED; status != CL_COMPLETE; usleep(100))
        clGetEventInfo(fetched, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    sink = other_host[0];
    keep(fetched);

    _Atomic bool told = false;
    FETCH(c.queue, buffer, other_host, BYTES, &fetched);
    clSetEventCallback(fetched, CL_COMPLETE, consume_and_tell, &told);
    clFlush(c.queue);
    while (!told)
        usleep(100);
    sink = other_host[0];
    keep(fetched);

    FETCH(c.queue, buffer, other_host, BYTES, NULL);
    clEnqueueWriteBuffer(c.queue, keep(BUFFER(0)), CL_TRUE, 0, BYTES, other_host, AT_ONCE, NULL);
    sink = other_host[0];
}

static char* own_page;

static void unprotect(int signal) {
    (void)signal;
    mprotect(own_page, 4096, PROT_READ | PROT_WRITE);
}

/* All of this works while the bytes next door are watched, and does not end the watch. */
CASE(neighbours_are_left_alone) {
    struct {
        _Alignas(64) char before[12];
        cl_int result[5];
        char after[12];
    } on_stack = {"before", {0}, "after"};
    int ends[2];
    case_expect(pipe(ends), 0);
    own_page = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    struct sigaction usual;
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = unprotect}, &usual);
    // sanitized finds result-not-ready error: clEnqueueReadBuffer
    FETCH(c.queue, keep(FILLED()), on_stack.result, sizeof on_stack.result, NULL);

    own_page[0] = 1;
    case_expect(write(ends[1], on_stack.before, strlen(on_stack.before)), 6);
    case_expect(read(ends[0], on_stack.after, sizeof on_stack.after), 6);
    case_expect(strcmp(on_stack.before, on_stack.after) != 0 || strchr(on_stack.after, 'x'), 0);
    const pid_t child = fork();
    if (child == 0)
        _exit(on_stack.result[0] & 0);
    int status = 1;
    waitpid(child, &status, 0);
    case_expect(status, 0);

    wait_if_fixed();
    sink = on_stack.result[0];
    clFinish(c.queue);
    sigaction(SIGSEGV, &usual, NULL);
    close(ends[0]), close(ends[1]);
}

CASE(a_system_call_on_the_result_works) {
    int ends[2];
    case_expect(pipe(ends), 0);
    // sanitized finds result-not-ready error: clEnqueueReadBuffer
    FETCH(c.queue, keep(FILLED()), other_host, BYTES, NULL);
    wait_if_fixed();
    case_expect(write(ends[1], other_host, BYTES), BYTES);
    sink = other_host[0]; /* Only root's watchpoints see system calls. */
    close(ends[0]), close(ends[1]);
}
