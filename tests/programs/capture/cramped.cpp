// Programs that leave clscope little room for what it adds.
#include "client.h"

#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <vector>

namespace {

/// It fits its limit on memory with a little to spare.
void limited() {
    const Client client;
    cl_kernel add = client.kernel("kernel void add(global int* a, int n) { a[get_global_id(0)] = n; }");
    size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const rlimit limit{pages * getpagesize() + (480 << 20), RLIM_INFINITY};
    expect(setrlimit(RLIMIT_AS, &limit) == 0);
    std::array<cl_mem, 4> buffers{};
    for (cl_mem& buffer : buffers) {
        buffer = client.buffer(48 << 20);
        client.launch(add, 1024, buffer, 7);
        expect(client.read(buffer, 1023) == 7);
    }
    for (cl_mem buffer : buffers)
        check(clReleaseMemObject(buffer));
    check(clReleaseKernel(add));
}

/// Kernels and the host take turns in using the same bytes as a buffer and as an image.
void imageInBuffer() {
    const Client client;
    cl_kernel get = client.kernel("kernel void get(global int* a, read_only image1d_buffer_t image) {"
                                  "    a[0] = read_imagei(image, 1).x; }");
    cl_kernel put = client.kernel("kernel void put(global int* a, int at) { a[at] = 7; }");
    std::vector<int> ones(1024, 1);
    cl_mem buffer = client.buffer(4096, 0, ones.data()), result = client.buffer(4);
    const cl_image_format format{CL_RGBA, CL_SIGNED_INT32};
    cl_image_desc description{CL_MEM_OBJECT_IMAGE1D_BUFFER, 256};
    description.buffer = buffer;
    cl_mem image = clCreateImage(client.context, 0, &format, &description, nullptr, nullptr);
    expect(image && ask<cl_mem>(clGetMemObjectInfo, image, CL_MEM_ASSOCIATED_MEMOBJECT) == buffer);

    client.launch(get, 1, result, image);
    expect(client.read(result, 0) == 1);
    client.launch(put, 1, buffer, 4);
    client.launch(get, 1, result, image);
    expect(client.read(result, 0) == 7);

    const std::array<size_t, 3> origin{2, 0, 0}, region{1, 1, 1};
    const std::array<int, 4> pixel{5, 5, 5, 5};
    check(clEnqueueWriteImage(client.queue, image, CL_TRUE, origin.data(), region.data(), 0, 0, pixel.data(),
                              0, nullptr, nullptr));
    std::printf("%d %d\n", client.read(buffer, 8), client.read(buffer, 4)); // Drivers differ in this.
    for (cl_mem memory : {image, buffer, result})
        check(clReleaseMemObject(memory));
    check(clReleaseKernel(get));
    check(clReleaseKernel(put));
}

} // namespace

int main(int argc, char** argv) {
    return play(argc, argv, {{"limited", limited}, {"image-in-buffer", imageInBuffer}});
}
