/* Makes a CPU driver behave like a GPU whose kernel has faulted, which real ones here can't be made to do:
   once the kernel "poke" has been launched, waits and reads fail with the codes that NVIDIA gives. Its
   compiler crashes on any twin. With LATE_STATES set, it has instead a harmless habit of NVIDIA's: a launch
   can seem to be running when a later read is over. */
#include "tests/support/layer.h"

#include <stdlib.h>
#include <string.h>

static int lost;

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                     const size_t* global, const size_t* local, cl_uint count, const cl_event* waits,
                     cl_event* event) {
    char name[64] = "";
    driver.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    lost |= strcmp(name, "poke") == 0;
    return driver.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, count, waits,
                                         event);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                    void (*notify)(cl_program, void*), void* data) {
    static char source[1 << 20];
    if (driver.clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof source, source, NULL) == CL_SUCCESS &&
        strstr(source, "_cs_state"))
        abort();
    return driver.clBuildProgram(program, count, devices, options, notify, data);
}

static cl_int finish(cl_command_queue queue) {
    const cl_int status = driver.clFinish(queue);
    return lost ? CL_INVALID_COMMAND_QUEUE : status;
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                          void* target, cl_uint count, const cl_event* waits, cl_event* event) {
    return lost ? CL_OUT_OF_RESOURCES
                : driver.clEnqueueReadBuffer(queue, buffer, blocking, offset, size, target, count, waits,
                                             event);
}

static cl_int late_state(cl_event event, cl_event_info query, size_t room, void* answer, size_t* size) {
    static _Thread_local int read_was_over;
    static _Thread_local cl_event was_late;
    const cl_int status = driver.clGetEventInfo(event, query, room, answer, size);
    if (status != CL_SUCCESS || query != CL_EVENT_COMMAND_EXECUTION_STATUS || !answer)
        return status;
    cl_command_type type = 0;
    driver.clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
    if (type == CL_COMMAND_NDRANGE_KERNEL && read_was_over && event != was_late) {
        *(cl_int*)answer = CL_RUNNING;
        was_late = event;
    }
    read_was_over = type == CL_COMMAND_READ_BUFFER && *(cl_int*)answer == CL_COMPLETE;
    return status;
}

static void take_over(void) {
    if (getenv("LATE_STATES")) {
        own.clGetEventInfo = late_state;
    } else {
        own.clEnqueueNDRangeKernel = launch;
        own.clBuildProgram = build;
        own.clFinish = finish;
        own.clEnqueueReadBuffer = read_buffer;
    }
}
