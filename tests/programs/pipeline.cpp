// pipeline FOLDER: runs the kernels of FOLDER/pipeline.cl on the numbers 0 to 127, and prints element 5 of
// what `mirror` leaves.
#include "capture/client.h"

#include <array>
#include <fstream>
#include <numeric>
#include <sstream>
#include <vector>

namespace {

struct Pipeline : Client {
    cl_program program = nullptr;

    explicit Pipeline(const std::string& folder) {
        std::stringstream file;
        file << std::ifstream(folder + "/pipeline.cl").rdbuf();
        const std::string source = file.str(), options = "-DOFFSET=1 -I " + folder;
        const char* text = source.c_str();
        program = clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
        check(clBuildProgram(program, 0, nullptr, options.c_str(), nullptr, nullptr));
    }
    ~Pipeline() { check(clReleaseProgram(program)); }

    template <typename... Arguments>
    void run(const char* name, const std::vector<size_t>& global, size_t local, Arguments... arguments) {
        cl_kernel made = clCreateKernel(program, name, nullptr);
        cl_uint index = 0;
        (check(clSetKernelArg(made, index++, sizeof arguments, &arguments)), ...);
        check(clEnqueueNDRangeKernel(queue, made, global.size(), nullptr, global.data(),
                                     local ? &local : nullptr, 0, nullptr, nullptr));
        check(clReleaseKernel(made));
    }
};

} // namespace

int main(int count, char** words) {
    expect(count == 2);
    Pipeline p(words[1]);
    std::array<int, 128> counting{}, zeros{};
    std::iota(counting.begin(), counting.end(), 0);
    constexpr size_t bytes = sizeof counting;
    std::vector<cl_mem> made;
    const auto buffer = [&](void* contents = nullptr) {
        return made.emplace_back(p.buffer(bytes, 0, contents));
    };

    cl_mem numbers = buffer();
    cl_mem squared = buffer();
    cl_mem copied = buffer();
    cl_mem mirrored = buffer();
    cl_command_queue queue = p.queue;
    check(clEnqueueWriteBuffer(queue, numbers, true, 0, bytes, &counting, 0, nullptr, nullptr)); // uploads
    p.run("squares", {128}, 0, numbers, squared);
    check(clEnqueueCopyBuffer(queue, squared, copied, 0, 0, bytes, 0, nullptr, nullptr)); // copies
    p.run("mirror", {128}, 64, copied, mirrored);
    std::printf("%d\n", p.read(mirrored, 5));

    cl_mem evens = buffer();
    cl_mem bins = buffer(&zeros);
    cl_mem bodies = buffer(&zeros);
    cl_mem rounds = buffer();
    cl_mem sums = buffer();
    cl_mem ones = buffer();
    cl_mem sampled = buffer();
    p.run("staged", {128}, 64, numbers, evens);
    p.run("histogram", {128}, 0, numbers, bins);
    p.run("move", {32}, 0, bodies, numbers);
    p.run("move", {32}, 0, bodies, numbers);
    p.run("collatz", {128}, 0, numbers, rounds);
    p.run("long_sum", {2}, 0, sums, 1'000'000);
    p.run("cancel", {128}, 0, numbers, ones);

    const cl_image_format format{CL_RGBA, CL_FLOAT};
    cl_image_desc size{};
    size.image_type = CL_MEM_OBJECT_IMAGE2D;
    size.image_width = size.image_height = 8;
    cl_mem picture = made.emplace_back(clCreateImage(p.context, 0, &format, &size, nullptr, nullptr));
    p.run("paint", {8, 8}, 0, picture);
    p.run("diagonal", {8}, 0, picture, sampled);
    check(clFinish(p.queue));
    for (cl_mem memory : made)
        check(clReleaseMemObject(memory));
}
