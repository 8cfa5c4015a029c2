// The C++ wrapper on several threads. forms.h explains the comments.
#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

#include <thread>

namespace {

constexpr std::size_t count = 256, bytes = count * sizeof(int);

void work(const cl::Context& context, const cl::Program& program, bool faulty) {
    std::vector<int> values(count);
    const cl::CommandQueue compute(context), transfers(context);
    const cl::Buffer buffer(context, CL_MEM_COPY_HOST_PTR, bytes, values.data());
    cl::Kernel kernel(program, "bump");
    kernel.setArg(0, buffer);
    std::vector<cl::Event> done(1);
    compute.enqueueNDRangeKernel(kernel, cl::NullRange, count, cl::NullRange, nullptr, done.data());
    // finds unsynchronized warning: kernel 'bump'
    transfers.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, values.data(), faulty ? nullptr : &done);
    compute.finish();

    // finds leak warning: 4 buffers (4 KiB in all)
    const auto* spare = new cl::Buffer(context, CL_MEM_COPY_HOST_PTR, bytes, values.data());
    if (!faulty)
        delete spare;
    try {
        // finds api-error error: not a multiple of the local size 48
        compute.enqueueNDRangeKernel(kernel, cl::NullRange, count, faulty ? 48 : 64);
    } catch (const cl::Error& error) {
        std::puts(error.what());
    }
    compute.finish();
}

/// The allocator maps what it allocates, and frees it mapped.
void shareAVector(const cl::Context& context, const cl::Program& program) {
    using Allocator = cl::SVMAllocator<int, cl::SVMTraitCoarse<>>;
    std::vector<int, Allocator> values(count, 1, Allocator(context));
    cl::unmapSVM(values);
    cl::KernelFunctor<int*>(program, "bump")(cl::EnqueueArgs(cl::NDRange(count)), values.data());
    cl::mapSVM(values);
}

} // namespace

int main(int argc, char** argv) try {
    const bool faulty = argc < 2 || std::string(argv[1]) != "fixed";
    const cl::Context context(CL_DEVICE_TYPE_ALL);
    const cl::Program program(context, "kernel void bump(global int* v) { v[get_global_id(0)] += 1; }", true);
    cl::Context::setDefault(context);
    cl::CommandQueue::setDefault(cl::CommandQueue(context));
    shareAVector(context, program);
    std::array<std::jthread, 4> threads;
    for (std::jthread& thread : threads)
        thread = std::jthread(work, std::cref(context), std::cref(program), faulty);
} catch (const std::exception& error) {
    std::puts(error.what());
    return 2;
}
