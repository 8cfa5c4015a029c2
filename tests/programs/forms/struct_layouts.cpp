// Structs that the host lays out otherwise than its kernels do. The comments are those of forms.h.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <string_view>
#include <vector>

namespace {

const char* source = "typedef struct { float dt; float2 pull; float drag; } Forces;\n"
                     "typedef struct { float3 at; int id; } Body;\n"
                     "typedef struct { int count; int first; } Range;\n"
                     "kernel void k(Forces forces, global Body* bodies, Range range) {}\n";

struct Forces {
    float dt;
    cl_float2 pull;
    float drag;
};
struct TightForces {
    float dt, pull[2], drag, spare[2];
};
struct Body {
    cl_float3 at;
    int id;
};
struct TightBody {
    struct {
        float x, y, z;
    } at;
    int id;
};
struct Range {
    int count, first;
};
struct SwappedRange {
    int first, count;
};

template <typename F, typename B, typename R>
void setArguments(cl_context context, cl_kernel kernel) {
    const F forces{};
    // finds struct-layout warning: TightForces; 'pull' is at byte 4 on the host, and at 8; 'drag'
    clSetKernelArg(kernel, 0, sizeof forces, &forces);
    std::vector<B> bodies(100);
    cl_mem buffer =
        clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bodies.size() * sizeof(B), bodies.data(), nullptr);
    // finds struct-layout warning: TightBody; argument 1 (bodies); 'id' is at byte 12 on the host, and at 16
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &buffer);
    // What is only packed into the buffer need not lie as in the kernel.
    const std::vector<TightBody> models(8);
    std::vector<float> packed(8 * models.size());
    cl_mem flat = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 32 * models.size(), packed.data(), nullptr);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &flat);
    clReleaseMemObject(flat);
    const R range{};
    // finds struct-layout warning: SwappedRange; 'count' is at byte 4
    clSetKernelArg(kernel, 2, sizeof range, &range);
    clReleaseMemObject(buffer);
}

} // namespace

int main(int /*argc*/, char** argv) {
    cl_context context = clCreateContextFromType(nullptr, CL_DEVICE_TYPE_ALL, nullptr, nullptr, nullptr);
    cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
    clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr);
    cl_kernel kernel = clCreateKernel(program, "k", nullptr);
    if (std::string_view(argv[1]) == "faulty")
        setArguments<TightForces, TightBody, SwappedRange>(context, kernel);
    else
        setArguments<Forces, Body, Range>(context, kernel);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    return clReleaseContext(context);
}
