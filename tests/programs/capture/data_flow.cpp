// Scenes for --contents. Each ends with 0 if the program itself got the right results.
#include "tests/programs/capture/client.h"

#include <array>
#include <cmath>
#include <numeric>
#include <vector>

namespace {

constexpr size_t count = 1024;
constexpr const char* addSource = "kernel void add(global int* v, int n) { v[get_global_id(0)] += n; }";
constexpr const char* copySource = "kernel void copy(global const float* in, global float* out) { "
                                   "out[get_global_id(0)] = in[get_global_id(0)]; }";

template <typename Value>
std::vector<Value> ramp(double first = 0, double step = 1) {
    std::vector<Value> values(count);
    for (size_t i = 0; i < count; ++i)
        values[i] = static_cast<Value>(first + step * static_cast<double>(i));
    return values;
}

template <typename Value>
cl_mem upload(const Client& client, std::vector<Value> values, cl_mem_flags flags = 0) {
    return client.buffer(values.size() * sizeof(Value), flags, values.data());
}

void everyWayToWrite() {
    const Client client;
    cl_kernel add = client.kernel(addSource);
    cl_mem buffer = upload(client, ramp<int>()),
           hidden = client.buffer(4 * count, CL_MEM_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS);
    client.launch(add, count, buffer, 1);
    const int seven = 7;
    check(clEnqueueFillBuffer(client.queue, buffer, &seven, sizeof seven, 8, 16, 0, nullptr, nullptr));
    void* view =
        clEnqueueMapBuffer(client.queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, nullptr, nullptr, nullptr);
    *static_cast<int*>(view) = -5;
    check(clEnqueueUnmapMemObject(client.queue, buffer, view, 0, nullptr, nullptr));
    check(clEnqueueCopyBuffer(client.queue, buffer, hidden, 0, 0, 4 * count, 0, nullptr, nullptr));
    client.launch(add, 4, subBuffer(buffer, 1024, 16), 100);
    client.launch(add, 1, buffer, 0);

    const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
    const cl_image_desc description{CL_MEM_OBJECT_IMAGE2D, 16, 8};
    cl_mem image = clCreateImage(client.context, CL_MEM_WRITE_ONLY, &format, &description, nullptr, nullptr);
    client.launch(client.kernel("kernel void paint(write_only image2d_t p) { int i = get_global_id(0); "
                                "write_imagef(p, (int2)(i % 16, i / 16), (float4)(1, 0, 0, 1)); }"),
                  128, image);

    void* shared = clSVMAlloc(client.context, CL_MEM_READ_WRITE, 64, 0);
    check(clEnqueueSVMMemFill(client.queue, shared, &seven, sizeof seven, 64, 0, nullptr, nullptr));
    check(clSetKernelArgSVMPointer(add, 0, shared));
    check(clSetKernelArg(add, 1, sizeof seven, &seven));
    client.launch(add, 16);
}

/// Its result depends on the device: on its name, which the build gets, and not on any argument.
void byDevice() {
    const Client client;
    const auto name = ask<std::array<char, 256>>(clGetDeviceInfo, client.device, CL_DEVICE_NAME);
    const std::string options = "-DLETTER=" + std::to_string(name[0]);
    client.launch(
        client.kernel("kernel void mark(global int* v) { v[get_global_id(0)] += LETTER; }", options.c_str()),
        count, upload(client, ramp<int>()));
}

/// The padding of its structs and vectors holds NaN.
void structs() {
    const Client client;
    struct Body {
        cl_float4 place;
        cl_float mass;
        cl_int id;
        std::array<cl_float, 2> padding;
    };
    struct Step {
        cl_float dt;
        cl_int rounds;
    };
    cl_kernel move = client.kernel(
        "typedef REAL real; typedef struct { float3 place; real mass; int id; } Body; typedef struct { real "
        "dt; int rounds; } Step;"
        "kernel void move(global Body* bodies, global real* weights, Step step) {"
        "    int i = get_global_id(0); bodies[i].mass += step.dt; weights[i] = bodies[i].mass; }",
        "-DREAL=float");
    cl_mem bodies = upload(client, std::vector(8, Body{{{1, 2, 3, NAN}}, 4, -1, {NAN, NAN}})),
           weights = client.buffer(32);
    client.launch(move, 8, bodies, weights, Step{0.5F, 3});
}

/// Each launch waits for the one before on another queue, and all for a user event that is set last.
void gatedQueues() {
    const Client client(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_kernel add = client.kernel(addSource);
    cl_mem buffer = upload(client, std::vector<int>(count));
    const std::array queues{client.queue, clCreateCommandQueue(client.context, client.device, 0, nullptr)};
    cl_event gate = clCreateUserEvent(client.context, nullptr), previous = gate;
    const int one = 1;
    check(clSetKernelArg(add, 0, sizeof(cl_mem), static_cast<void*>(&buffer)));
    check(clSetKernelArg(add, 1, sizeof one, &one));
    for (size_t i = 0; i < 20; ++i) {
        cl_event done = nullptr;
        check(
            clEnqueueNDRangeKernel(queues[i % 3 % 2], add, 1, nullptr, &count, nullptr, 1, &previous, &done));
        previous = done;
    }
    check(clSetUserEventStatus(gate, CL_COMPLETE));
    check(clWaitForEvents(1, &previous));
    expect(client.read(buffer, 9) == 20);
    check(clFinish(queues[1]));
}

/// One half is written behind a user event that is set only once the other half is done.
void halvesInTheOtherOrder() {
    const Client client;
    cl_mem buffer = client.buffer(8192);
    cl_command_queue other = clCreateCommandQueue(client.context, client.device, 0, nullptr);
    cl_event gate = clCreateUserEvent(client.context, nullptr);
    const int one = 1;
    check(clEnqueueFillBuffer(client.queue, buffer, &one, sizeof one, 0, 4096, 1, &gate, nullptr));
    check(clEnqueueFillBuffer(other, buffer, &one, sizeof one, 4096, 4096, 0, nullptr, nullptr));
    check(clFinish(other));
    check(clSetUserEventStatus(gate, CL_COMPLETE));
}

/// grow FACTOR: values overflow, and the launch after that makes NaN. The last element of one buffer is never
/// written.
void grow() {
    const Client client;
    cl_kernel step =
        client.kernel("kernel void advance(global const float* in, global float* out, float factor) {"
                      "    int i = get_global_id(0); out[i] = 2 * in[i] * factor - in[i] * factor; }");
    constexpr size_t many = 64 * count;
    std::vector<float> start(many);
    std::iota(start.begin(), start.end(), 1.0F);
    cl_mem now = upload(client, start), next = client.buffer(4 * many);
    for (int i = 0; i < 200; ++i) {
        client.launch(step, many, now, next, i < 50 ? 1.01F : std::stof(commandLine[2]));
        check(clFinish(client.queue));
        std::swap(now, next);
    }
}

void markers() {
    const Client client;
    cl_mem filled = client.buffer(4 * count), out = client.buffer(4 * count);
    const float notANumber = NAN;
    check(clEnqueueFillBuffer(client.queue, filled, &notANumber, 4, 0, 4 * count, 0, nullptr, nullptr));
    client.launch(client.kernel(copySource), count, filled, out);
    client.launch(
        client.kernel(
            "kernel void mark(global float* v) {\n v[get_global_id(0)] = get_global_id(0) % 2 ? NAN : 1;\n}"),
        count, upload(client, ramp<float>()));
    std::vector<float> gaps = ramp<float>();
    gaps[5] = NAN;
    client.launch(client.kernel("kernel void skip(global const float* in, global float* out) {\n float x = "
                                "in[get_global_id(0)];\n out[get_global_id(0)] = isnan(x) ? 0 : x;\n}"),
                  count, upload(client, gaps), out);
}

/// A new buffer gets the memory of one that was full of NaN, and a kernel writes half of it.
void unwritten() {
    const Client client;
    for (int i = 0; i < 8; ++i) {
        check(clReleaseMemObject(upload(client, std::vector<float>(count, NAN))));
        cl_mem half = client.buffer(4 * count);
        cl_kernel copy = client.kernel(copySource);
        client.launch(copy, count / 2, upload(client, ramp<float>()), half);
        client.launch(copy, count, half, client.buffer(4 * count));
    }
}

/// The same memory, and a kernel that overwrites all of it and makes one NaN.
void overUnwritten() {
    const Client client;
    cl_kernel invert = client.kernel("kernel void invert(global float* v, float n) { float x = "
                                     "get_global_id(0) - n; v[get_global_id(0)] = x / x; }");
    check(clReleaseMemObject(upload(client, std::vector<float>(count, NAN))));
    client.launch(invert, count, client.buffer(4 * count), 600.0F);
}

void uploadedNan() {
    const Client client;
    std::vector<float> values = ramp<float>();
    values[700] = NAN;
    cl_mem in = client.buffer(4 * count);
    // UPLOADS NAN:
    check(clEnqueueWriteBuffer(client.queue, in, CL_TRUE, 0, 4 * count, values.data(), 0, nullptr, nullptr));
    client.launch(client.kernel(copySource), count, in, client.buffer(4 * count));
}

/// The same 8 MiB go through a mapping ten times, and then are only looked at through one as often.
void sameBytesThroughMaps() {
    const Client client;
    constexpr size_t values = 2 << 20;
    cl_mem table = client.buffer(4 * values);
    const auto map = [&](cl_map_flags flags) {
        return static_cast<int*>(clEnqueueMapBuffer(client.queue, table, CL_TRUE, flags, 0, 4 * values, 0,
                                                    nullptr, nullptr, nullptr));
    };
    for (int round = 0; round < 10; ++round) {
        int* view = map(CL_MAP_WRITE);
        std::iota(view, view + values, 0);
        check(clEnqueueUnmapMemObject(client.queue, table, view, 0, nullptr, nullptr));
    }
    for (int round = 0; round < 10; ++round) {
        int* view = map(CL_MAP_READ | CL_MAP_WRITE);
        expect(view[round] == round);
        check(clEnqueueUnmapMemObject(client.queue, table, view, 0, nullptr, nullptr));
    }
}

template <typename Value>
void give(const Client& client, const std::string& parameter, const std::vector<Value>& values) {
    static int number = 0;
    const std::string source = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\nkernel void k" +
                               std::to_string(++number) + "(global const " + parameter + "* v) {}";
    client.launch(client.kernel(source.c_str()), 1, upload(client, values));
}

void wrongTypes() {
    const Client client;
    give(client, "float", ramp<int>(-500));
    give(client, "float", ramp<double>(0.1, 0.37));
    give(client, "float", ramp<double>());
    give(client, "int", ramp<float>(1));
    give(client, "int", ramp<long>());
    give(client, "double", ramp<float>(1));
}

void rightTypes() {
    const Client client;
    std::vector<float> points = ramp<float>(2);
    std::vector<int> noise(count);
    for (size_t i = 0; i < count; ++i) {
        points[i] *= static_cast<float>(i % 2);
        noise[i] = static_cast<int>(i * i * 2654435761U);
    }
    give(client, "float2", points);
    give(client, "float", ramp<float>(-3, 1e-3));
    give(client, "float", ramp<float>(1e-30, 1e-31));
    give(client, "int", noise);
    give(client, "int", ramp<int>(-500));
    give(client, "double", ramp<double>(0.1, 0.37));
    give(client, "long", ramp<long>());
}

} // namespace

int main(int argc, char** argv) {
    return play(argc, argv,
                {{"every-way-to-write", everyWayToWrite},
                 {"structs", structs},
                 {"gated-queues", gatedQueues},
                 {"halves-in-the-other-order", halvesInTheOtherOrder},
                 {"by-device", byDevice},
                 {"grow", grow},
                 {"markers", markers},
                 {"unwritten", unwritten},
                 {"over-unwritten", overUnwritten},
                 {"uploaded-nan", uploadedNan},
                 {"same-bytes-through-maps", sameBytesThroughMaps},
                 {"wrong-types", wrongTypes},
                 {"right-types", rightTypes}});
}
