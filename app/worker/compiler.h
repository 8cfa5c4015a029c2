#pragma once

#include "app/worker/handles.h"
#include "core/lab/worker/signature.h"

#include <map>

namespace clscope::lab {

struct CompiledProgram {
    Program description;
    Owned<cl_program> handle;
    std::map<std::string, Owned<cl_kernel>> kernels;
};

/// A source that does not build is no failure: its description says so, with the log.
CompiledProgram compile(cl_context context, cl_device_id device, const std::string& source,
                        const std::string& options);

/// The same for one kernel, of which the description says nothing.
CompiledProgram compileKernel(cl_context context, cl_device_id device, const std::string& source,
                              const std::string& options, const std::string& kernel);

} // namespace clscope::lab
