#include "app/worker/detection.h"

#include "app/worker/properties.h"
#include "core/base/error.h"
#include "core/base/words.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include <dlfcn.h>

namespace clscope::devices {
namespace {

/// The .icd files that the loader reads.
std::vector<std::filesystem::path> registrations() {
    const char* chosen = std::getenv("OCL_ICD_VENDORS");
    const std::filesystem::path place = chosen && *chosen ? chosen : "/etc/OpenCL/vendors";
    std::vector<std::filesystem::path> files;
    std::error_code missing;
    if (place.extension() == ".icd" && is_regular_file(place, missing))
        files.push_back(place);
    for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(place, missing))
        if (entry.path().extension() == ".icd")
            files.push_back(entry.path());
    std::ranges::sort(files);
    return files;
}

/// The loader passes over a broken driver in silence, so its library is opened here for the reason.
std::string whyUnusable(const std::filesystem::path& registration) {
    std::string line;
    std::getline(std::ifstream(registration), line);
    const std::string library(trimmed(line));
    if (library.empty())
        return registration.string() + " names no library.";
    if (!dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL))
        return fmt::format("{} names a library that fails to load: {}.", registration.string(), dlerror());
    return fmt::format(
        "{} names {}, which loads but offers no platform; its hardware or kernel module may be missing.",
        registration.string(), library);
}

std::string adviceWithoutPlatform() {
    std::vector<std::string> reasons;
    for (const std::filesystem::path& registration : registrations())
        reasons.push_back(whyUnusable(registration));
    if (!reasons.empty())
        return "An OpenCL driver is registered, but none works. " + joined(reasons, " ") +
               " Repair or reinstall it, or install pocl-opencl-icd to run kernels on the CPU.";
    std::string advice =
        "No OpenCL driver was found. Install your GPU's (Debian: nvidia-opencl-icd, "
        "intel-opencl-icd or mesa-opencl-icd), or pocl-opencl-icd to run kernels on the CPU. "
        "A driver registers itself with a file in /etc/OpenCL/vendors.";
    if (const char* vendors = std::getenv("OCL_ICD_VENDORS"))
        advice += fmt::format(" OCL_ICD_VENDORS is set to '{}', which hides that folder.", vendors);
    return advice;
}

std::string adviceWithoutDevice(std::string_view platform) {
    const std::string fact = "This driver is installed but offers no device. ";
    if (mentions(platform, "rusticl"))
        return fact + "rusticl hides its devices until you name a Mesa driver: set RUSTICL_ENABLE to "
                      "radeonsi, iris or, for the CPU, llvmpipe.";
    if (mentions(platform, "clover"))
        return fact + "Clover drives only older AMD GPUs; with any other you can ignore it.";
    if (mentions(platform, "nvidia"))
        return fact + "Check that nvidia-smi lists the GPU and that CUDA_VISIBLE_DEVICES does not hide it.";
    return fact + "Check that its hardware is present and that you may open /dev/dri/renderD* (join the "
                  "group 'render'); a container needs the device passed in.";
}

Device describeDevice(cl_device_id handle, std::string id) {
    Device device{.id = std::move(id),
                  .name = textAnswer(clGetDeviceInfo, handle, CL_DEVICE_NAME),
                  .properties = propertiesOf(handle)};
    const std::string units = textOf(device.properties, "CL_DEVICE_MAX_COMPUTE_UNITS");
    device.summary =
        fmt::format("{}, {} compute unit{}, {}", textOf(device.properties, "CL_DEVICE_TYPE"), units,
                    units == "1" ? "" : "s", textOf(device.properties, "CL_DEVICE_GLOBAL_MEM_SIZE"));
    return device;
}

std::string idOf(std::size_t platform, std::size_t device) {
    return fmt::format("{}:{}", platform, device);
}

std::vector<cl_platform_id> platformHandles() {
    cl_uint count = 0;
    if (clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0)
        return {};
    std::vector<cl_platform_id> platforms(count);
    clGetPlatformIDs(count, platforms.data(), nullptr);
    return platforms;
}

std::vector<cl_device_id> deviceHandles(cl_platform_id platform) {
    cl_uint count = 0;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS || count == 0)
        return {};
    std::vector<cl_device_id> devices(count);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr);
    return devices;
}

} // namespace

cl_device_id deviceHandle(std::string_view id) {
    const std::vector<cl_platform_id> platforms = platformHandles();
    for (std::size_t p = 0; p < platforms.size(); ++p) {
        // Only the platform in question is asked, since listing its devices makes a driver start up.
        if (!id.starts_with(fmt::format("{}:", p)))
            continue;
        const std::vector<cl_device_id> devices = deviceHandles(platforms[p]);
        for (std::size_t d = 0; d < devices.size(); ++d)
            if (id == idOf(p, d))
                return devices[d];
    }
    throw Error(fmt::format("there is no device {}; see clscope devices", id));
}

Inventory detect() {
    Inventory inventory;
    for (cl_platform_id handle : platformHandles()) {
        Platform platform{textAnswer(clGetPlatformInfo, handle, CL_PLATFORM_NAME), propertiesOf(handle)};
        for (cl_device_id device : deviceHandles(handle))
            platform.devices.push_back(
                describeDevice(device, idOf(inventory.platforms.size(), platform.devices.size())));
        if (platform.devices.empty())
            platform.advice = adviceWithoutDevice(platform.name);
        inventory.platforms.push_back(std::move(platform));
    }
    if (inventory.platforms.empty())
        inventory.advice = adviceWithoutPlatform();
    return inventory;
}

} // namespace clscope::devices
