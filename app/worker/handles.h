#pragma once

#include "core/api/names.h"
#include "core/api/opencl.h"
#include "core/lab/worker/failure.h"

#include <memory>

namespace clscope::lab {

inline void check(cl_int status, std::string_view call) {
    if (status != CL_SUCCESS)
        throw Failure(std::string(call) + " failed with " + api::errorName(status));
}

/// Calls a clCreate* function, whose last parameter is the status.
template <typename Function, typename... Arguments>
auto created(std::string_view call, Function function, Arguments... arguments) {
    cl_int status = CL_SUCCESS;
    const auto handle = function(arguments..., &status);
    check(status, call);
    return handle;
}

struct ReleaseHandle {
    void operator()(cl_context handle) const { clReleaseContext(handle); }
    void operator()(cl_command_queue handle) const { clReleaseCommandQueue(handle); }
    void operator()(cl_program handle) const { clReleaseProgram(handle); }
    void operator()(cl_kernel handle) const { clReleaseKernel(handle); }
    void operator()(cl_mem handle) const { clReleaseMemObject(handle); }
    void operator()(cl_sampler handle) const { clReleaseSampler(handle); }
    void operator()(cl_event handle) const { clReleaseEvent(handle); }
};

template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, ReleaseHandle>;

} // namespace clscope::lab
