/* cl_khr_command_buffer, in the revision that the device has. */
#include "forms.h"

typedef struct command_buffer* Commands;
typedef cl_uint Point;

static void* extension(const char* name) {
    cl_platform_id platform;
    clGetDeviceInfo(c.device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
    return clGetExtensionFunctionAddressForPlatform(platform, name);
}
#define CALL(result, name, ...) ((result(*)())extension(name))(__VA_ARGS__)

/* From revision 0.9.5 on, every command takes properties. */
static bool takes_properties(void) {
    enum { EXTENSIONS_WITH_VERSION = 0x1060 };
    struct {
        cl_uint version;
        char name[64];
    } all[128] = {0};
    clGetDeviceInfo(c.device, EXTENSIONS_WITH_VERSION, sizeof all, all, NULL);
    for (int i = 0; i < 128; i++)
        if (strcmp(all[i].name, "cl_khr_command_buffer") == 0)
            return all[i].version >= (9 << 12 | 5);
    return false;
}
#define RECORD(name, commands, ...)                                                                          \
    CHECK(takes_properties() ? CALL(cl_int, name, commands, NULL, NULL, __VA_ARGS__, NULL)                   \
                             : CALL(cl_int, name, commands, NULL, __VA_ARGS__, NULL))

#define NEW_COMMANDS(queue) CALL(Commands, "clCreateCommandBufferKHR", 1, &(queue), NULL, &err)
#define RECORD_FILL(commands, buffer, ...)                                                                   \
    RECORD("clCommandFillBufferKHR", commands, buffer, host, (size_t)4, (size_t)0, (size_t)BYTES, __VA_ARGS__)
#define RECORD_LAUNCH(commands, kernel, ...)                                                                 \
    CHECK(CALL(cl_int, "clCommandNDRangeKernelKHR", commands, NULL, NULL, kernel, 1, NULL, &items, NULL,     \
               __VA_ARGS__, NULL))
#define FINALIZE(commands) CHECK(CALL(cl_int, "clFinalizeCommandBufferKHR", commands))
#define ENQUEUE(commands, event)                                                                             \
    CHECK(CALL(cl_int, "clEnqueueCommandBufferKHR", 0, NULL, commands, AT_ONCE, event))
#define RELEASE(commands) CHECK(CALL(cl_int, "clReleaseCommandBufferKHR", commands))

/* Three runs of a fill, two launches and two copies, with the result printed. */
CASE(runs) {
    cl_mem data = keep(BUFFER(0)), copy = keep(BUFFER(0));
    cl_kernel bump = kernel_on("bump", data);
    Commands commands = NEW_COMMANDS(c.queue);
    const size_t row[3] = {ROW, 1, 1}, zero = 0;
    Point filled, once, twice, copied;
    RECORD_FILL(commands, data, AT_ONCE, &filled);
    RECORD_LAUNCH(commands, bump, AFTER(filled), &once);
    RECORD_LAUNCH(commands, bump, AFTER(once), &twice);
    RECORD("clCommandCopyBufferKHR", commands, data, copy, zero, zero, (size_t)BYTES, AFTER(twice), &copied);
    RECORD("clCommandCopyBufferRectKHR", commands, data, copy, corner, corner, row, zero, zero, zero, zero,
           AFTER(copied), NULL);
    FINALIZE(commands);
    for (int run = 0; run < 3; run++) {
        ENQUEUE(commands, NULL);
        clFinish(c.queue);
    }
    READ(c.queue, copy, AT_ONCE);
    printf("%d %d\n", other_host[0], other_host[N - 1]);
    RELEASE(commands);
}

CASE(leaked) {
    cl_mem data = FILLED();
    // finds leak warning: Command buffer; never released; keeps; buffer
    Commands commands = NEW_COMMANDS(c.queue);
    RECORD_FILL(commands, data, AT_ONCE, NULL);
    clReleaseMemObject(data);
    if (!faulty)
        RELEASE(commands);
}

CASE(races_with_another_queue) {
    cl_mem data = keep(FILLED());
    cl_command_queue side = keep(case_queue(c, 0));
    Commands commands = NEW_COMMANDS(c.queue);
    RECORD_LAUNCH(commands, kernel_on("bump", data), AT_ONCE, NULL);
    FINALIZE(commands);
    cl_event done;
    ENQUEUE(commands, &done);
    clFlush(c.queue);
    // finds unsynchronized warning: clEnqueueReadBuffer; after kernel 'bump' on queue 1
    READ(side, data, faulty ? 0 : 1, faulty ? NULL : &done);
    keep(done);
    clFinish(c.queue);
    RELEASE(commands);
}

CASE(reads_what_nothing_wrote) {
    cl_mem in = keep(BUFFER(0)), out = keep(BUFFER(0));
    cl_kernel copy = kernel_on("copy", in);
    SET(copy, 1, out);
    Commands commands = NEW_COMMANDS(c.queue);
    Point filled;
    RECORD_FILL(commands, faulty ? out : in, AT_ONCE, &filled);
    RECORD_LAUNCH(commands, copy, AFTER(filled), NULL);
    FINALIZE(commands);
    // finds uninitialized-read warning: Kernel 'copy' reads; argument 0 (in)
    ENQUEUE(commands, NULL);
    clFinish(c.queue);
    RELEASE(commands);
}

/* Only --sanitize makes this safe to run, and it has the guard zones for it. */
CASE(overruns) {
    if (!extension("clscopeSetChecks"))
        return;
    cl_kernel poke = kernel_on("poke", keep(FILLED()));
    const cl_long at = faulty ? N + 1 : 0;
    SET(poke, 1, at);
    Commands commands = NEW_COMMANDS(c.queue);
    RECORD_LAUNCH(commands, kernel_on("bump", keep(FILLED())), AT_ONCE, NULL);
    RECORD_LAUNCH(commands, poke, AT_ONCE, NULL);
    FINALIZE(commands);
    // sanitized finds out-of-bounds-write error: Kernel 'poke' wrote up to 8 bytes past the end
    ENQUEUE(commands, NULL);
    clFinish(c.queue);
    RELEASE(commands);
}
