#include "core/capture/builds.h"

#include "core/capture/callbacks.h"
#include "core/capture/process_state.h"
#include "core/capture/queries.h"
#include "core/capture/sanitizer/sanitizer.h"
#include "core/capture/trace.h"

#include <map>
#include <mutex>
#include <unordered_map>

namespace clscope::capture {
namespace {

constexpr std::string_view argumentInfo = "-cl-kernel-arg-info";

/// What the program passed, where the layer added the flag. PoCL treats null options and empty ones
/// differently.
enum class Given : std::uint8_t { Null, Options };

struct FlaggedPrograms {
    std::mutex mutex;
    std::unordered_map<cl_program, Given> programs;
    std::map<std::pair<cl_device_id, Given>, bool> informsUnasked;

    void set(cl_program program, std::optional<Given> given) {
        const std::lock_guard lock(mutex);
        programs.erase(program);
        if (given)
            programs.emplace(program, *given);
    }

    std::optional<Given> find(cl_program program) {
        const std::lock_guard lock(mutex);
        const auto found = programs.find(program);
        return found == programs.end() ? std::nullopt : std::optional(found->second);
    }
};

/// Whether the driver would have told about arguments without the flag. Drivers differ, so a small kernel is
/// built to find out: once, and only for a program that asks without having passed the flag.
bool informsUnasked(cl_program program, Given given) {
    const std::vector<cl_device_id> devices =
        askDevices(driver.clGetProgramInfo, program, CL_PROGRAM_DEVICES);
    if (devices.empty())
        return true;
    auto& flagged = processState<FlaggedPrograms>();
    const std::pair key{devices.front(), given};
    if (const std::lock_guard lock(flagged.mutex); flagged.informsUnasked.contains(key))
        return flagged.informsUnasked[key];

    const char* source = "kernel void probe(global int* x) {}";
    const auto context = ask<cl_context>(driver.clGetProgramInfo, program, CL_PROGRAM_CONTEXT);
    bool informs = true;
    if (cl_program probe = driver.clCreateProgramWithSource(context, 1, &source, nullptr, nullptr)) {
        driver.clBuildProgram(probe, 1, devices.data(), given == Given::Null ? nullptr : "", nullptr,
                              nullptr);
        if (cl_kernel kernel = driver.clCreateKernel(probe, "probe", nullptr)) {
            informs = askBytes(driver.clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_NAME).has_value();
            driver.clReleaseKernel(kernel);
        }
        driver.clReleaseProgram(probe);
    }
    const std::lock_guard lock(flagged.mutex);
    return flagged.informsUnasked[key] = informs;
}

/// The flag is OpenCL 1.2's, and some drivers refuse any option for a binary.
bool takesArgumentInfo(cl_program program) {
    std::size_t sourceSize = 0;
    if (!program || sanitizer::refuses(program) ||
        driver.clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, nullptr, &sourceSize) != CL_SUCCESS)
        return false;
    for (cl_device_id device : askDevices(driver.clGetProgramInfo, program, CL_PROGRAM_DEVICES)) {
        const std::string version = askText(driver.clGetDeviceInfo, device, CL_DEVICE_VERSION);
        if (version.starts_with("OpenCL 1.0") || version.starts_with("OpenCL 1.1"))
            return false;
    }
    return sourceSize > 1;
}

} // namespace

void build(Invocation& call) {
    const std::size_t index = call.signature.find("options");
    const auto given = call.get<const char*>(index);
    std::string options = given ? given : "";
    if (call.function != Function::clLinkProgram) {
        const auto program = call.get<cl_program>(0);
        const bool flagged = options.find(argumentInfo) == std::string::npos && takesArgumentInfo(program);
        processState<FlaggedPrograms>().set(
            program, flagged ? std::optional(given ? Given::Options : Given::Null) : std::nullopt);
        if (flagged) {
            // In front, where an option that lacks its value can't take the flag for one.
            options.insert(0, options.empty() ? "" : " ").insert(0, argumentInfo);
            call.set(index, options.c_str());
        }
    }
    proceedWithBuildCallback(call);
    call.set(index, given);
}

void queryBuild(Invocation& call) {
    const auto program = call.get<cl_program>(0);
    if (!call.asks(CL_PROGRAM_BUILD_OPTIONS) || !processState<FlaggedPrograms>().find(program) ||
        sanitizer::refuses(program))
        return proceed(call);
    std::string options =
        askText(driver.clGetProgramBuildInfo, program, call.get<cl_device_id>(1), CL_PROGRAM_BUILD_OPTIONS);
    const std::size_t start = options.find(argumentInfo);
    if (start == std::string::npos)
        return proceed(call);
    options.erase(start, argumentInfo.size() + 1);
    call.answer(options.c_str(), options.size() + 1);
}

void queryKernelArgument(Invocation& call) {
    proceed(call);
    if (!call.succeeded())
        return;
    const auto program = ask<cl_program>(driver.clGetKernelInfo, call.get<cl_kernel>(0), CL_KERNEL_PROGRAM);
    if (const auto given = processState<FlaggedPrograms>().find(program);
        given && !informsUnasked(program, *given))
        call.status = CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
}

} // namespace clscope::capture
