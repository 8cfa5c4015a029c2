/* Cases that crash, hang or need a set-up of their own, and so run one at a time. */
#include "forms.h"

#include <signal.h>

CASE(read_into_nothing) {
    cl_mem buffer = FILLED();
    RUN(kernel_on("bump", buffer));
    // finds crash error: SIGSEGV in clEnqueueReadBuffer; last kernel launched was 'bump'
    clEnqueueReadBuffer(c.queue, buffer, CL_TRUE, 0, BYTES, (void*)64, AT_ONCE, NULL);
}

CASE(kernel_faults_while_the_host_sleeps) {
    cl_kernel kernel = kernel_on("poke", FILLED());
    const cl_long far = (cl_long)1 << 50;
    volatile cl_int* go = clSVMAlloc(c.context, CL_MEM_SVM_FINE_GRAIN_BUFFER, BYTES, 0);
    cl_kernel spin = KERNEL("spin");
    *go = 0;
    clSetKernelArgSVMPointer(spin, 0, (void*)go);
    RUN(spin);
    SET(kernel, 1, far);
    // finds crash error: SIGSEGV; launch still pending; 'poke'
    RUN(kernel);
    clFlush(c.queue);
    *go = 1;
    sleep(60);
}

CASE(too_much_local_memory) {
    cl_kernel kernel = kernel_on("mixed", FILLED());
    const cl_float4 scale = {{1}};
    SET(kernel, 1, scale);
    clSetKernelArg(kernel, 2, 1 << 30, NULL);
    RUN(kernel);
    clFinish(c.queue);
}

CASE(killed) {
    FILLED();
    raise(SIGKILL);
}

/* The hanging cases end themselves, so that a slow start does not eat into their time. */
CASE(user_event_behind_another_queue) {
    // finds blocked error: clEnqueueReadBuffer never returned; user event 1
    cl_event gate = clCreateUserEvent(c.context, &err), relayed;
    cl_mem buffer = FILLED();
    clEnqueueMarkerWithWaitList(case_queue(c, 0), AFTER(gate), &relayed);
    FILL(c.queue, buffer, 0, BYTES, AFTER(relayed), NULL);
    alarm(1);
    READ(c.queue, buffer, AT_ONCE);
}

CASE(waiting_for_the_user_event_itself) {
    // finds blocked error: clWaitForEvents; waits for user event 1
    cl_event gate = clCreateUserEvent(c.context, &err);
    alarm(1);
    clWaitForEvents(1, &gate);
}

CASE(endless_kernel) {
    RUN(kernel_on("spin", FILLED()));
    alarm(6);
    // finds blocked error: clFinish never returned; kernel 'spin'
    clFinish(c.queue);
}

CASE(interrupted_early) {
    RUN(kernel_on("spin", FILLED()));
    alarm(1);
    clFinish(c.queue);
}

static void* let_one_go_each_second(void* go) {
    for (volatile cl_int* next = go; sleep(1) == 0; next++)
        *next = 1;
    return NULL;
}

CASE(interrupted_while_a_long_queue_progresses) {
    volatile cl_int* go = clSVMAlloc(c.context, CL_MEM_SVM_FINE_GRAIN_BUFFER, BYTES, 0);
    cl_kernel spin = KERNEL("spin");
    for (int i = 0; i < 10; i++) {
        go[i] = 0;
        clSetKernelArgSVMPointer(spin, 0, (void*)&go[i]);
        clEnqueueTask(c.queue, spin, AT_ONCE, NULL);
    }
    pthread_t thread;
    pthread_create(&thread, NULL, let_one_go_each_second, (void*)go);
    alarm(6);
    clFinish(c.queue);
}

CASE(host_leak) {
    cl_mem buffer = keep(FILLED());
    for (int round = 0; round < 100; round++) {
        static void* volatile lost;
        lost = memset(malloc(1 << 20), 1, 1 << 20);
        (void)lost;
        usleep(10000);
        // finds growth note: Resident memory kept rising; the leak is elsewhere
        READ(c.queue, buffer, AT_ONCE);
    }
}

/* Needs tests/findings/faulting_device. */
CASE(lost_device) {
    cl_mem buffer = keep(FILLED());
    cl_kernel kernel = kernel_on("poke", buffer);
    const cl_long first = 0;
    SET(kernel, 1, first);
    RUN(kernel_on("bump", buffer));
    READ(c.queue, buffer, AT_ONCE);
    // finds device-lost error: After kernel 'poke' ran, clFinish failed; context 1; unusable
    RUN(kernel);
    clFinish(c.queue);
    READ(c.queue, buffer, AT_ONCE);
    raise(SIGTERM); // Nothing can be cleaned up on a lost device.
}

static void* set_later(void* gate) {
    usleep(2800000);
    clSetUserEventStatus(gate, CL_COMPLETE);
    return NULL;
}

CASE(hangs_for_a_while) {
    cl_event gate = keep(clCreateUserEvent(c.context, &err));
    pthread_t thread;
    pthread_create(&thread, NULL, set_later, gate);
    clWaitForEvents(1, &gate);
    pthread_join(thread, NULL);
}

static void first_caller(void) {
    case_buffer(c, BYTES, host);
}

CASE(two_callers_leak) {
    first_caller();
    case_buffer(c, BYTES, host);
}
