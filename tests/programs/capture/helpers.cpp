// Makes every mistake through the same few helper functions, as large programs do.
#include "tests/programs/capture/client.h"

#include <vector>

namespace {

void twoOverruns() {
    const Client client;
    cl_kernel first = client.kernel("kernel void first(global int* v) { v[get_global_id(0)] = 7; }");
    cl_kernel second = client.kernel("kernel void second(global int* v) { v[get_global_id(0)] = 8; }");
    cl_mem buffer = client.buffer(1024);
    for (cl_kernel kernel : {first, second}) {
        client.launch(kernel, 260, buffer);
        check(clReleaseKernel(kernel));
    }
    check(clReleaseMemObject(buffer));
}

void twoLeaks() {
    const Client client;
    std::vector<int> values(64);
    check(clReleaseMemObject(client.buffer(64, 0, values.data())));
    client.buffer(128, 0, values.data()); // FIRST LEAK
    client.buffer(256, 0, values.data()); // SECOND LEAK
}

void leakAndThrow() {
    const Client client;
    client.buffer(8 << 20);
    throw std::exception();
}

} // namespace

int main(int argc, char** argv) {
    return play(argc, argv,
                {{"two-overruns", twoOverruns}, {"two-leaks", twoLeaks}, {"leak-and-throw", leakAndThrow}});
}
