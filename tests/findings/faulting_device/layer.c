/* Makes a CPU driver behave like a GPU whose kernel has faulted, which real ones here can't be made to do:
   once the kernel "poke" has been launched, waits and reads fail with the codes that NVIDIA gives. Its
   compiler crashes on any twin. With LATE_STATES set, it has instead a harmless habit of NVIDIA's: a launch
   can seem to be running when a later read is over. With BAD_ASSEMBLER set, it has another: a build with
   -cl-kernel-arg-info fails, as there it does for a kernel without arguments. */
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

static int assembler_failed;

static cl_int assemble(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                       void (*notify)(cl_program, void*), void* data) {
    assembler_failed = options && strstr(options, "-cl-kernel-arg-info");
    if (assembler_failed && notify)
        notify(program, data);
    return assembler_failed ? CL_BUILD_PROGRAM_FAILURE
                            : driver.clBuildProgram(program, count, devices, options, notify, data);
}

static cl_int answer_with(const char* text, size_t room, void* answer, size_t* size) {
    if (size)
        *size = strlen(text) + 1;
    if (answer)
        memcpy(answer, text, room < strlen(text) + 1 ? room : strlen(text) + 1);
    return CL_SUCCESS;
}

static cl_int build_log(cl_program program, cl_device_id device, cl_program_build_info query, size_t room,
                        void* answer, size_t* size) {
    return assembler_failed && query == CL_PROGRAM_BUILD_LOG
               ? answer_with("ptxas fatal", room, answer, size)
               : driver.clGetProgramBuildInfo(program, device, query, room, answer, size);
}

static cl_int vendor(cl_device_id device, cl_device_info query, size_t room, void* answer, size_t* size) {
    return query == CL_DEVICE_VENDOR ? answer_with("NVIDIA Corporation", room, answer, size)
                                     : driver.clGetDeviceInfo(device, query, room, answer, size);
}

static void take_over(void) {
    if (getenv("BAD_ASSEMBLER")) {
        own.clBuildProgram = assemble;
        own.clGetProgramBuildInfo = build_log;
        own.clGetDeviceInfo = vendor;
    } else if (getenv("LATE_STATES")) {
        own.clGetEventInfo = late_state;
    } else {
        own.clEnqueueNDRangeKernel = launch;
        own.clBuildProgram = build;
        own.clFinish = finish;
        own.clEnqueueReadBuffer = read_buffer;
    }
}
