// Built with -O2 -gsplit-dwarf, so that the failing call is inside the wrapper's code, which is inlined here.
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>

int main() {
    const cl::Context context(CL_DEVICE_TYPE_ALL);
    const cl::CommandQueue queue(context);
    const cl::Buffer buffer(context, CL_MEM_READ_WRITE, 64);
    const std::array<char, 128> tooMuch{};
    queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, tooMuch.size(), tooMuch.data()); // FAILS
}
