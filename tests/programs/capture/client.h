// What the capture tests' programs share: a context, a queue, and a way to choose a scene by name.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

inline void expect(bool holds, int line = __builtin_LINE()) {
    if (!holds) {
        std::fprintf(stderr, "line %d: not as expected\n", line);
        std::_Exit(3);
    }
}

inline void check(cl_int status, int line = __builtin_LINE()) {
    expect(status == CL_SUCCESS, line);
}

struct Client {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    cl_context context = nullptr;
    cl_command_queue queue = nullptr;

    explicit Client(cl_command_queue_properties flags = 0) {
        check(clGetPlatformIDs(1, &platform, nullptr));
        check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
        context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
        queue = clCreateCommandQueue(context, device, flags, nullptr);
        expect(queue);
    }
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;
    ~Client() {
        check(clFinish(queue));
        check(clReleaseCommandQueue(queue));
        check(clReleaseContext(context));
    }

    cl_mem buffer(size_t bytes, cl_mem_flags flags = 0, void* contents = nullptr) const {
        cl_mem made =
            clCreateBuffer(context, flags | (contents ? CL_MEM_COPY_HOST_PTR : 0), bytes, contents, nullptr);
        expect(made);
        return made;
    }

    cl_kernel kernel(const char* source, const char* options = "") const {
        cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
        check(clBuildProgram(program, 0, nullptr, options, nullptr, nullptr));
        cl_kernel made = nullptr;
        check(clCreateKernelsInProgram(program, 1, &made, nullptr));
        check(clReleaseProgram(program));
        return made;
    }

    template <typename... Arguments>
    void launch(cl_kernel kernel, size_t items, Arguments... arguments) const {
        cl_uint index = 0;
        (check(clSetKernelArg(kernel, index++, sizeof arguments, &arguments)), ...);
        check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr));
    }

    int read(cl_mem buffer, size_t index) const {
        int value = 0;
        check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, index * sizeof value, sizeof value, &value, 0,
                                  nullptr, nullptr));
        return value;
    }
};

inline cl_mem subBuffer(cl_mem parent, size_t origin, size_t bytes, cl_int* status = nullptr) {
    const cl_buffer_region region{origin, bytes};
    return clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, status);
}

template <typename Value, typename Query, typename... Subject>
Value ask(Query query, Subject... subject) {
    Value value{};
    check(query(subject..., sizeof value, &value, nullptr));
    return value;
}

inline char** commandLine = nullptr;

inline int play(int argc, char** argv, const std::map<std::string, void (*)()>& scenes) {
    commandLine = argv;
    const auto scene = scenes.find(argc > 1 ? argv[1] : "");
    expect(scene != scenes.end());
    scene->second();
    return 0;
}
