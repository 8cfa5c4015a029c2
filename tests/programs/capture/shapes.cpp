// shapes SHAPE N: work that varies as real programs' does, for the benchmarks and the limits of --sanitize.
#include "tests/programs/capture/client.h"

#include <array>
#include <chrono>
#include <random>
#include <vector>

namespace {

std::minstd_rand dice;
std::array<float, 1024> host;

size_t below(size_t limit) {
    return dice() % limit;
}

size_t length() {
    return std::stoul(commandLine[2]);
}

/// A client with forty kernels that read one buffer and write another.
struct Workshop : Client {
    std::array<cl_kernel, 40> kernels{};

    explicit Workshop(const std::string& inputQualifier = "const") {
        std::string source;
        for (size_t i = 0; i < kernels.size(); ++i)
            source += "kernel void k" + std::to_string(i) + "(global " + inputQualifier +
                      " float* a, global float* b, float f, int n) { int i = get_global_id(0); if (i < n) "
                      "b[i] = a[i] * f + " +
                      std::to_string(i) + "; }\n";
        const char* text = source.c_str();
        cl_program program = clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
        check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
        check(clCreateKernelsInProgram(program, kernels.size(), kernels.data(), nullptr));
        check(clReleaseProgram(program));
    }
    ~Workshop() {
        for (cl_kernel kernel : kernels)
            check(clReleaseKernel(kernel));
    }

    void scale(size_t kernel, cl_mem from, cl_mem to, size_t items) const {
        const float factor = static_cast<float>(below(1000)) / 1000;
        const auto count = static_cast<int>(items);
        const size_t local = 16, global = (items + local - 1) / local * local;
        check(clSetKernelArg(kernels[kernel], 0, sizeof(cl_mem), static_cast<void*>(&from)));
        check(clSetKernelArg(kernels[kernel], 1, sizeof(cl_mem), static_cast<void*>(&to)));
        check(clSetKernelArg(kernels[kernel], 2, sizeof factor, &factor));
        check(clSetKernelArg(kernels[kernel], 3, sizeof count, &count));
        check(
            clEnqueueNDRangeKernel(queue, kernels[kernel], 1, nullptr, &global, &local, 0, nullptr, nullptr));
    }

    void write(cl_mem to, size_t bytes, bool blocking) const {
        check(clEnqueueWriteBuffer(queue, to, blocking, 0, bytes, host.data(), 0, nullptr, nullptr));
    }
};

/// Updates 256 MiB in place N times, at the speed of memory.
void lattice() {
    constexpr size_t cells = 64 << 20, group = 256;
    const Client client;
    cl_kernel relax =
        client.kernel("kernel void relax(global float* cells, int step) { size_t i = get_global_id(0);"
                      "cells[i] = step == 0 ? i * 2654435761u % 1000003 : cells[i] * 0.999f + step; }");
    cl_mem buffer = client.buffer(cells * sizeof(float));
    check(clSetKernelArg(relax, 0, sizeof(cl_mem), static_cast<void*>(&buffer)));
    std::chrono::steady_clock::time_point began;
    for (int step = 0; step <= static_cast<int>(length()); ++step) {
        check(clSetKernelArg(relax, 1, sizeof step, &step));
        check(clEnqueueNDRangeKernel(client.queue, relax, 1, nullptr, &cells, &group, 0, nullptr, nullptr));
        check(clFinish(client.queue));
        began = step == 0 ? std::chrono::steady_clock::now() : began;
    }
    std::printf("RESULT %f\n",
                std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count());
    check(clReleaseMemObject(buffer));
    check(clReleaseKernel(relax));
}

/// N calls over 64 buffers, with changing kernels, arguments and sizes.
void varied() {
    const Workshop shop;
    std::array<cl_mem, 64> buffers{};
    for (cl_mem& buffer : buffers)
        buffer = shop.buffer(sizeof host, 0, host.data());
    for (size_t i = 0, launches = length() / 5; i < launches; ++i) {
        const size_t from = below(64);
        shop.scale(below(shop.kernels.size()), buffers[from], buffers[(from + 1 + below(63)) % 64],
                   1 + below(1024));
        if (i % 50 == 49)
            check(clEnqueueReadBuffer(shop.queue, buffers[below(64)], CL_TRUE, 0, 4 + 4 * below(1024),
                                      host.data(), 0, nullptr, nullptr));
    }
    for (cl_mem buffer : buffers)
        check(clReleaseMemObject(buffer));
}

/// N small buffers that are all alive at once.
void smallBuffers() {
    const Workshop shop;
    std::vector<cl_mem> buffers(length());
    for (size_t i = 0; i < buffers.size(); ++i) {
        buffers[i] = shop.buffer(256 + 4 * below(64));
        shop.write(buffers[i], 256, i % 64 == 0);
    }
    for (size_t i = 0; i + 1 < buffers.size(); i += 2) {
        shop.scale(0, buffers[i], buffers[i + 1], 64);
        if (i % 128 == 0)
            check(clFinish(shop.queue));
    }
    for (cl_mem buffer : buffers)
        check(clReleaseMemObject(buffer));
}

/// N launches, all queued at once, on a large read-only buffer whose parameter is not const.
void big() {
    const Workshop shop("");
    constexpr size_t bytes = 64 << 20;
    cl_mem from = shop.buffer(bytes, CL_MEM_READ_ONLY, std::vector<char>(bytes).data()),
           to = shop.buffer(bytes, 0, std::vector<char>(bytes).data());
    for (size_t i = 0; i < length(); ++i)
        shop.scale(0, from, to, 1024);
    check(clReleaseMemObject(from));
    check(clReleaseMemObject(to));
}

/// N writes and reads that do not block, with one wait at the end.
void batches() {
    const Client client;
    cl_mem buffer = client.buffer(64);
    std::vector<std::array<char, 64>> results(length());
    for (auto& result : results) {
        check(clEnqueueWriteBuffer(client.queue, buffer, CL_FALSE, 0, 64, host.data(), 0, nullptr, nullptr));
        check(clEnqueueReadBuffer(client.queue, buffer, CL_FALSE, 0, 64, result.data(), 0, nullptr, nullptr));
    }
    check(clFinish(client.queue));
    check(clReleaseMemObject(buffer));
}

void descend(const Client& client, size_t path, int depth) {
    if (depth == 0)
        return check(clReleaseMemObject(client.buffer(64, 0, host.data())));
    if (path % 2 == 0)
        return descend(client, path / 2, depth - 1);
    descend(client, path / 2, depth - 1);
}

/// N buffers, each made from a call stack of its own.
void stacks() {
    const Client client;
    for (size_t path = 0; path < length(); ++path)
        descend(client, path, 20);
}

} // namespace

int main(int argc, char** argv) {
    expect(argc == 3);
    return play(argc, argv,
                {{"varied", varied},
                 {"lattice", lattice},
                 {"buffers", smallBuffers},
                 {"big", big},
                 {"batches", batches},
                 {"stacks", stacks}});
}
