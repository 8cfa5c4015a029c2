// Scenes for --contents in which memory is shared, runs are long, or types are awkward.
#include "tests/programs/capture/client.h"

#include <unistd.h>

#include <cfloat>
#include <climits>
#include <cmath>
#include <csignal>
#include <vector>

namespace {

constexpr const char* setSource = "kernel void set(global int* v, int n) { v[get_global_id(0)] = n; }";
constexpr const char* stepSource =
    "kernel void advance(global float* out, global const float* table, int n) {\n"
    " out[get_global_id(0)] = table[0] + n;\n}";

template <typename Value>
cl_mem upload(const Client& client, std::vector<Value> values) {
    return client.buffer(values.size() * sizeof(Value), 0, values.data());
}

int numberAt(int index) {
    return std::atoi(commandLine[index]);
}

/// Buffer 1 ends as 256 times 1, 2, 3 and 3, but for a 4 at [257]. Buffers 2 and 3 are overlapping parts of
/// it.
void sharedMemory() {
    const Client client;
    cl_kernel set = client.kernel(setSource);
    cl_mem whole = client.buffer(4096), low = subBuffer(whole, 1024, 2048),
           high = subBuffer(whole, 2048, 2048);
    client.launch(set, 1024, whole, 1);
    client.launch(set, 512, low, 2);
    client.launch(set, 512, high, 3);
    auto* view = static_cast<int*>(
        clEnqueueMapBuffer(client.queue, low, CL_TRUE, CL_MAP_WRITE, 4, 4, 0, nullptr, nullptr, nullptr));
    *view = 4;
    check(clEnqueueUnmapMemObject(client.queue, low, view, 0, nullptr, nullptr));
    client.launch(
        client.kernel("kernel void pass(global int* a, global int* b) { b[0] = 9; b[0] = a[256] - 6; }"), 1,
        low, high);
}

void imageOverBuffer() {
    const Client client;
    cl_mem buffer = client.buffer(1024);
    client.launch(client.kernel(setSource), 256, buffer, 1);
    const cl_image_format format{CL_RGBA, CL_SIGNED_INT32};
    cl_image_desc description{CL_MEM_OBJECT_IMAGE1D_BUFFER, 16};
    description.buffer = buffer;
    cl_mem image = clCreateImage(client.context, 0, &format, &description, nullptr, nullptr);
    if (commandLine[2]) { // PoCL 3.1 can't give such an image to a kernel.
        const std::vector<int> pixels(64, 2);
        const size_t origin[3]{}, region[]{16, 1, 1};
        return check(clEnqueueWriteImage(client.queue, image, CL_TRUE, origin, region, 0, 0, pixels.data(), 0,
                                         nullptr, nullptr));
    }
    client.launch(client.kernel("kernel void paint(write_only image1d_buffer_t p) { write_imagei(p, "
                                "(int)get_global_id(0), (int4)(2)); }"),
                  16, image);
}

/// The last launch is still waiting when the process dies.
void dies() {
    const Client client;
    cl_kernel set = client.kernel(setSource);
    cl_mem buffer = client.buffer(1024);
    client.launch(set, 256, buffer, 1);
    check(clFinish(client.queue));
    cl_event gate = clCreateUserEvent(client.context, nullptr);
    check(clEnqueueBarrierWithWaitList(client.queue, 1, &gate, nullptr));
    client.launch(set, 256, buffer, 2);
    signal(SIGSEGV, SIG_DFL);
    raise(SIGSEGV);
}

void tellRecorder(int signal) {
    kill(getppid(), signal);
    sleep(1);
}

/// Launch n leaves n + 0.5, and the table is buffer 2. Launches 3 to 42 and those after 45 are in pauses.
/// Buffer 3 is written in the first pause and read back after it. With a third argument the table has NaN.
void pauses() {
    constexpr size_t floats = 1 << 16;
    const Client client;
    cl_kernel step = client.kernel(stepSource);
    cl_mem out = client.buffer(4 * floats), table = upload(client, std::vector<float>(64, 0.25F)),
           result = client.buffer(256);
    for (int n = 1; n <= 50; ++n) {
        if (n == 3 || n == 43 || n == 46)
            tellRecorder(n == 43 ? SIGUSR2 : SIGUSR1);
        if (n == 10) {
            const float values[]{0.5F, commandLine[2] ? NAN : 0};
            check(clEnqueueWriteBuffer(client.queue, table, CL_TRUE, 0, sizeof values, values, 0, nullptr,
                                       nullptr));
            client.launch(client.kernel(setSource), 64, result, 7);
        }
        // Kernel objects of one name share their numbers.
        client.launch(n == 20 ? client.kernel(stepSource) : step, floats, out, table, n);
        check(clFinish(client.queue));
        if (n == 44)
            expect(client.read(result, 0) == 7);
    }
}

/// many-steps COUNT: launch n leaves n + 0.5, and the table never changes.
void manySteps() {
    const Client client;
    cl_kernel step = client.kernel(stepSource);
    cl_mem out = client.buffer(256), table = upload(client, std::vector<float>(64, 0.5F));
    for (int n = 1; n <= numberAt(2); ++n) {
        client.launch(step, 64, out, table, n);
        check(clFinish(client.queue));
    }
}

/// The overrun is enqueued in a pause, and runs after it.
void faultAcrossAPause() {
    const Client client;
    cl_kernel set = client.kernel(setSource);
    cl_mem buffer = client.buffer(256);
    client.launch(set, 64, buffer, 1);
    check(clFinish(client.queue));
    tellRecorder(SIGUSR1);
    client.launch(set, 65, buffer, 2);
    if (!commandLine[2])
        check(clFinish(client.queue));
    tellRecorder(SIGUSR2);
}

/// with-zeros SOURCE: one work-item of a kernel whose arguments are all the same buffer of zeros.
void withZeros() {
    const Client client;
    cl_kernel kernel = client.kernel(commandLine[2]);
    cl_mem zeros = upload(client, std::vector<char>(1 << 17));
    for (cl_uint i = 0; i < ask<cl_uint>(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS); ++i)
        check(clSetKernelArg(kernel, i, sizeof zeros, &zeros));
    client.launch(kernel, 1);
}

/// A kernel that never names its second parameter gets NaN there. With an argument, another then reads it.
void unusedNan() {
    const Client client;
    cl_mem out = client.buffer(256), matrix = upload<float>(client, {NAN, 0, 0, 0});
    client.launch(client.kernel("kernel void ignore(global float* out, global float* m) { out[0] = 1; }"), 1,
                  out, matrix);
    if (commandLine[2])
        client.launch(client.kernel(stepSource), 64, out, matrix, 1);
}

void nanThroughAPart() {
    const Client client;
    cl_mem whole = upload(client, std::vector<float>(512));
    client.launch(client.kernel("kernel void divide(global float* v) { v[0] /= v[0]; }"), 1,
                  subBuffer(whole, 1024, 64));
    client.launch(client.kernel(stepSource), 1, client.buffer(4), whole, 1);
}

template <typename Value>
void show(const Client& client, const std::string& type, std::vector<Value> values) {
    const std::string source = "kernel void show(global const " + type + "* v) {}";
    client.launch(client.kernel(source.c_str()), 1, upload(client, std::move(values)));
}

void extremes() {
    const Client client;
    show<int>(client, "int", {16777217, INT_MAX});
    show<long>(client, "long", {LONG_MIN + 1, LONG_MAX});
    show<unsigned long>(client, "ulong", {ULONG_MAX - 2, ULONG_MAX - 1});
    show(client, "float", std::vector<float>(64, 3e38F));
    std::vector<float> tenths(1 << 22, 0.1F);
    tenths[0] = 0;
    tenths[1] = 0.2F;
    show(client, "float", tenths);
    if (ask<cl_uint>(clGetDeviceInfo, client.device, CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE) > 0)
        show<double>(client, "double", {DBL_MAX, DBL_MAX, DBL_MAX, -DBL_MAX});
}

} // namespace

int main(int argc, char** argv) {
    return play(argc, argv,
                {{"shared-memory", sharedMemory},
                 {"image-over-buffer", imageOverBuffer},
                 {"dies", dies},
                 {"pauses", pauses},
                 {"many-steps", manySteps},
                 {"fault-across-a-pause", faultAcrossAPause},
                 {"with-zeros", withZeros},
                 {"unused-nan", unusedNan},
                 {"nan-through-a-part", nanThroughAPart},
                 {"extremes", extremes}});
}
