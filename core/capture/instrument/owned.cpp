#include "core/capture/instrument/owned.h"

#include "core/capture/thread_log.h"

namespace clscope::capture {

bool buildOwnProgram(cl_program program, cl_device_id device, const std::string& options,
                     std::string_view kernel) {
    const auto note = [](std::string_view name) {
        ThreadLog::current().putBlob(name);
        ThreadLog::current().publish(session::Kind::OwnBuild);
    };
    note(kernel);
    const cl_int status = driver.clBuildProgram(program, 1, &device, options.c_str(), nullptr, nullptr);
    note("");
    return status == CL_SUCCESS;
}

OwnKernel::OwnKernel(cl_context context, cl_device_id device, const std::string& source,
                     const std::string& options, const std::string& name) {
    const char* text = source.c_str();
    program.reset(driver.clCreateProgramWithSource(context, 1, &text, nullptr, nullptr));
    if (!program)
        return;
    if (buildOwnProgram(program.get(), device, options, name))
        kernel.reset(driver.clCreateKernel(program.get(), name.c_str(), nullptr));
    log = textAnswer(driver.clGetProgramBuildInfo, program.get(), device, CL_PROGRAM_BUILD_LOG);
}

} // namespace clscope::capture
