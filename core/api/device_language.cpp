#include "core/api/device_language.h"

#include "core/api/queries.h"

#include <iterator>
#include <sstream>

namespace clscope::api {

std::vector<std::string> extensionsIn(const std::string& answer) {
    std::istringstream words(answer);
    return {std::istream_iterator<std::string>(words), {}};
}

std::vector<std::string> languageOf(const cl_icd_dispatch& driver, cl_device_id device) {
    std::vector<std::string> names =
        extensionsIn(textAnswer(driver.clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS));
    for (const cl_name_version& feature :
         listAnswer<cl_name_version>(driver.clGetDeviceInfo, device, CL_DEVICE_OPENCL_C_FEATURES))
        names.push_back(textIn({feature.name, sizeof feature.name}));
    return names;
}

std::string textWrittenBy(const cl_icd_dispatch& driver, cl_context context, cl_device_id device,
                          cl_kernel kernel, cl_uint room) {
    std::string text(room, '\0');
    cl_command_queue queue = driver.clCreateCommandQueue(context, device, 0, nullptr);
    cl_mem out = driver.clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, room, text.data(), nullptr);
    const std::size_t one = 1;
    const bool ran =
        kernel && queue && out && driver.clSetKernelArg(kernel, 0, sizeof(cl_mem), &out) == CL_SUCCESS &&
        driver.clSetKernelArg(kernel, 1, sizeof room, &room) == CL_SUCCESS &&
        driver.clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, &one, 0, nullptr, nullptr) ==
            CL_SUCCESS &&
        driver.clEnqueueReadBuffer(queue, out, CL_TRUE, 0, room, text.data(), 0, nullptr, nullptr) ==
            CL_SUCCESS;
    if (out)
        driver.clReleaseMemObject(out);
    if (queue)
        driver.clReleaseCommandQueue(queue);
    return ran ? textIn(text) : "";
}

} // namespace clscope::api
