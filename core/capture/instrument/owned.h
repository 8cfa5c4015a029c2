#pragma once

#include "core/capture/invocation.h"

#include <memory>

/// The objects that the layer makes for itself.
namespace clscope::capture {

struct Releaser {
    void operator()(cl_mem memory) const { driver.clReleaseMemObject(memory); }
    void operator()(cl_program program) const { driver.clReleaseProgram(program); }
    void operator()(cl_kernel kernel) const { driver.clReleaseKernel(kernel); }
    void operator()(cl_command_queue queue) const { driver.clReleaseCommandQueue(queue); }
};

template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser>;

/// The session learns of it, so that a compiler that crashes on `kernel` is not held against the program.
bool buildOwnProgram(cl_program program, cl_device_id device, const std::string& options,
                     std::string_view kernel);

/// A kernel of a program of the layer's own.
struct OwnKernel {
    Owned<cl_program> program;
    Owned<cl_kernel> kernel; ///< Null if it does not build.
    std::string log;

    OwnKernel() = default;
    OwnKernel(cl_context context, cl_device_id device, const std::string& source, const std::string& options,
              const std::string& name);
};

} // namespace clscope::capture
