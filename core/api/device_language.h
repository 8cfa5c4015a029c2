#pragma once

#include "core/api/opencl.h"

#include <CL/cl_icd.h>

#include <string>
#include <vector>

/// Finding out how a device's own compiler reads OpenCL C. `driver` is where the calls go.
namespace clscope::api {

/// The words of an answer to CL_DEVICE_EXTENSIONS.
std::vector<std::string> extensionsIn(const std::string& answer);
/// The device's extensions, and its optional features of OpenCL C 3.0.
std::vector<std::string> languageOf(const cl_icd_dispatch& driver, cl_device_id device);

/// Runs one work-item of `kernel(global char* out, uint room)` on a new queue, and gives the text that it
/// wrote. Empty if that fails.
std::string textWrittenBy(const cl_icd_dispatch& driver, cl_context context, cl_device_id device,
                          cl_kernel kernel, cl_uint room);

} // namespace clscope::api
