#include "core/capture/instrument/device_traits.h"
#include "core/twin/building.h"

namespace clscope::capture {

DeviceTraits::DeviceTraits(cl_device_id device) {
    const auto text = [device](cl_device_info query) {
        return textAnswer(driver.clGetDeviceInfo, device, query);
    };
    const auto word = [device](cl_device_info query) {
        return valueAnswer<Word>(driver.clGetDeviceInfo, device, query);
    };
    const std::string extensions = text(CL_DEVICE_EXTENSIONS);
    identity = text(CL_DEVICE_NAME) + ", driver " + text(CL_DRIVER_VERSION);
    target = twin::targetOf((word(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0, extensions);
    addressBits = valueAnswer<cl_uint>(driver.clGetDeviceInfo, device, CL_DEVICE_ADDRESS_BITS);
    parameterBytes = word(CL_DEVICE_MAX_PARAMETER_SIZE);
    mostGroupItems = std::max<Word>(word(CL_DEVICE_MAX_WORK_GROUP_SIZE), 1);
    memoryBytes = word(CL_DEVICE_GLOBAL_MEM_SIZE);
    largestBuffer = word(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    computeUnits = valueAnswer<cl_uint>(driver.clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS);
    const auto platform = valueAnswer<cl_platform_id>(driver.clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
    hasClock = target == twin::Target::Nvidia;
#ifdef __x86_64__
    hasClock |= target == twin::Target::Cpu && textAnswer(driver.clGetPlatformInfo, platform,
                                                          CL_PLATFORM_NAME) == "Portable Computing Language";
#endif
    if (extensions.find("cl_khr_suggested_local_work_size") != std::string::npos)
        suggestLocalSize = reinterpret_cast<SuggestLocalSize>(driver.clGetExtensionFunctionAddressForPlatform(
            platform, "clGetKernelSuggestedLocalWorkSizeKHR"));
}

} // namespace clscope::capture
