#pragma once

#include "core/capture/invocation.h"

#include <memory>

/// The objects that the layer makes for itself.
namespace clscope::capture {

struct Releaser {
    void operator()(cl_mem memory) const { driver.clReleaseMemObject(memory); }
    void operator()(cl_program program) const { driver.clReleaseProgram(program); }
    void operator()(cl_kernel kernel) const { driver.clReleaseKernel(kernel); }
    void operator()(cl_sampler sampler) const { driver.clReleaseSampler(sampler); }
    void operator()(cl_context context) const { driver.clReleaseContext(context); }
    void operator()(cl_command_queue queue) const { driver.clReleaseCommandQueue(queue); }
};

template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser>;

/// Null if the driver refuses, or the process's limits on memory leave no room for it.
Owned<cl_mem> makeOwnBuffer(cl_context context, Word bytes);

/// Tells the session that this thread builds a kernel of the layer's, or waits for that. Empty for none.
void noteOwnBuild(std::string_view kernel);
/// The session learns of it, so that a compiler that crashes on `kernel` is not held against the program.
bool buildOwnProgram(cl_program program, cl_device_id device, const std::string& options,
                     std::string_view kernel);

/// Sets arguments one after another, from `first`.
template <typename... Values>
bool setOwnArguments(cl_kernel kernel, cl_uint first, const Values&... values) {
    return (... && (driver.clSetKernelArg(kernel, first++, sizeof values, &values) == CL_SUCCESS));
}

/// A kernel of a program of the layer's own.
struct OwnKernel {
    Owned<cl_program> program;
    Owned<cl_kernel> kernel; ///< Null if it does not build.
    std::string log;

    OwnKernel() = default;
    OwnKernel(cl_context context, cl_device_id device, const std::string& source, const std::string& options,
              const std::string& name);

    /// The same from a binary, which is much quicker on a GPU.
    static OwnKernel load(cl_context context, cl_device_id device, std::string_view binary,
                          const std::string& options, const std::string& name);
    std::string binaryFor(cl_device_id device) const;

private:
    void build(cl_device_id device, const std::string& options, const std::string& name);
};

} // namespace clscope::capture
