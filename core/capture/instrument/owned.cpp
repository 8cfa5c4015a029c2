#include "core/capture/instrument/owned.h"

namespace clscope::capture {

OwnKernel::OwnKernel(cl_context context, cl_device_id device, const std::string& source,
                     const std::string& options, const std::string& name) {
    const char* text = source.c_str();
    program.reset(driver.clCreateProgramWithSource(context, 1, &text, nullptr, nullptr));
    if (!program)
        return;
    if (driver.clBuildProgram(program.get(), 1, &device, options.c_str(), nullptr, nullptr) == CL_SUCCESS)
        kernel.reset(driver.clCreateKernel(program.get(), name.c_str(), nullptr));
    log = textAnswer(driver.clGetProgramBuildInfo, program.get(), device, CL_PROGRAM_BUILD_LOG);
}

} // namespace clscope::capture
