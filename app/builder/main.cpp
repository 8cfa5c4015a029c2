// Builds one twin for the layer. It calls the vendor's library directly, so that no layer sees it.
#include "core/base/wire.h"
#include "core/twin/builder.h"

#include <CL/cl_icd.h>
#include <dlfcn.h>

#include <iostream>
#include <sstream>
#include <vector>

namespace {

using clscope::twin::BuildRequest;

cl_platform_id platformOf(const std::string& driver) {
    void* library = dlopen(driver.c_str(), RTLD_NOW);
    const auto find = reinterpret_cast<void* (*)(const char*)>(
        library ? dlsym(library, "clGetExtensionFunctionAddress") : nullptr);
    const auto list =
        reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(find ? find("clIcdGetPlatformIDsKHR") : nullptr);
    cl_platform_id platform = nullptr;
    if (!list || list(1, &platform, nullptr) != CL_SUCCESS || !platform)
        throw std::runtime_error(driver + " has no OpenCL platform");
    return platform;
}

cl_device_id deviceOf(const cl_icd_dispatch& driver, cl_platform_id platform, const BuildRequest& request) {
    std::vector<cl_device_id> devices(request.device + 1);
    driver.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, devices.size(), devices.data(), nullptr);
    std::string name(request.deviceName.size() + 1, '\0');
    if (!devices.back() ||
        driver.clGetDeviceInfo(devices.back(), CL_DEVICE_NAME, name.size(), name.data(), nullptr) !=
            CL_SUCCESS ||
        name != request.deviceName + '\0')
        throw std::runtime_error("there is no device '" + request.deviceName + "'");
    return devices.back();
}

std::string build(const BuildRequest& request) {
    cl_platform_id platform = platformOf(request.driver);
    const cl_icd_dispatch& driver = **reinterpret_cast<cl_icd_dispatch**>(platform);
    cl_device_id device = deviceOf(driver, platform, request);
    cl_context context = driver.clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    const char* text = request.source.c_str();
    cl_program program =
        context ? driver.clCreateProgramWithSource(context, 1, &text, nullptr, nullptr) : nullptr;
    std::size_t size = 0;
    if (!program ||
        driver.clBuildProgram(program, 1, &device, request.options.c_str(), nullptr, nullptr) != CL_SUCCESS ||
        driver.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr) != CL_SUCCESS)
        throw std::runtime_error("the driver does not build the program");
    std::string binary(size, '\0');
    char* place = binary.data();
    if (driver.clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof place, static_cast<void*>(&place),
                                nullptr) != CL_SUCCESS)
        throw std::runtime_error("the driver gives no binary");
    return binary;
}

} // namespace

int main() try {
    std::ostringstream input;
    input << std::cin.rdbuf();
    std::string_view rest = input.view();
    std::string binary = build(clscope::wire::take<BuildRequest>(rest)), answer;
    clscope::wire::put(answer, binary);
    std::cout << answer << std::flush;
    std::_Exit(0); // The driver's own ending takes longer, and the layer is waiting.
} catch (const std::exception& error) {
    std::cerr << "clscope-builder: " << error.what() << '\n';
    return 2;
}
