// Scenes for the Data page.
#include "tests/programs/capture/client.h"

#include <vector>

namespace {

/// Ten steps move the bodies and leave their masses. Three kernels then only read them, and the table.
void bodies() {
    struct Body {
        cl_float2 place;
        float mass;
        int steps;
    };
    struct Rules {
        float secondsInEachStep;
    };
    const std::string types = "typedef struct { float2 place; float mass; int steps; } Body;\n"
                              "typedef struct { float secondsInEachStep; } Rules;\n";
    const Client client;
    std::vector<Body> first(64, {{{0, 0}}, 1000, 0});
    std::vector<float> halves(64, 0.5F);
    cl_mem bodies = client.buffer(64 * sizeof(Body), 0, first.data());
    cl_mem table = client.buffer(256, 0, halves.data());
    cl_mem sums = client.buffer(256);
    cl_kernel move =
        client.kernel((types + "kernel void move(global Body* all, global float* speeds, Rules rules) {\n"
                               " int i = get_global_id(0);\n"
                               " all[i].place.x += speeds[i] * rules.secondsInEachStep; all[i].steps++;\n}")
                          .c_str());
    for (int step = 0; step < 10; ++step)
        client.launch(move, 64, bodies, table, Rules{1});
    for (const char* name : {"sum", "again", "last"})
        client.launch(client.kernel((types + "kernel void " + name +
                                     "(global Body* all, global float* speeds, global float* out) {\n"
                                     " int i = get_global_id(0); out[i] = all[i].mass + speeds[i];\n}")
                                        .c_str()),
                      64, bodies, table, sums);
}

/// Two buffers take turns as one parameter.
void turns() {
    const Client client;
    cl_kernel set = client.kernel("kernel void set(global int* v, int n) { v[get_global_id(0)] = n; }");
    cl_mem even = client.buffer(256);
    cl_mem odd = client.buffer(256);
    client.launch(set, 64, even, 0);
    client.launch(set, 64, odd, 1);
}

/// Counts in 1,200 cells, of which one has nearly all.
void peak() {
    const Client client;
    cl_mem counts = client.buffer(4800);
    cl_kernel count = client.kernel(
        "kernel void count(global int* v) { int i = get_global_id(0); v[i] = i ? i % 3 : 9000; }");
    client.launch(count, 1200, counts);
}

/// Three pictures of 30 by 20 pixels that are red, with blue first in memory.
void redPictures() {
    const Client client;
    const cl_image_format format{CL_BGRA, CL_UNORM_INT8};
    const cl_image_desc description{CL_MEM_OBJECT_IMAGE2D, 30, 20};
    cl_mem image = clCreateImage(client.context, 0, &format, &description, nullptr, nullptr);
    cl_mem bytes = client.buffer(1800);
    cl_mem words = client.buffer(2400);
    cl_kernel paint = client.kernel("kernel void paint(write_only image2d_t image, global uchar* bytes, "
                                    "global uint* words, int step, int rows) {\n"
                                    " int x = get_global_id(0), y = get_global_id(1);\n"
                                    " write_imagef(image, (int2)(x, y), (float4)(1, 0, 0, 1));\n"
                                    " vstore3((uchar3)(0, 0, 255), x, bytes + y * step);\n"
                                    " words[y * 30 + x] = 0xffff0000;\n}");
    cl_uint index = 0;
    for (cl_mem memory : {image, bytes, words})
        check(clSetKernelArg(paint, index++, sizeof memory, &memory));
    for (const int number : {90, 20})
        check(clSetKernelArg(paint, index++, sizeof number, &number));
    const size_t size[]{30, 20};
    check(clEnqueueNDRangeKernel(client.queue, paint, 2, nullptr, size, nullptr, 0, nullptr, nullptr));
}

} // namespace

int main(int argc, char** argv) {
    return play(argc, argv,
                {{"bodies", bodies}, {"turns", turns}, {"peak", peak}, {"red-pictures", redPictures}});
}
