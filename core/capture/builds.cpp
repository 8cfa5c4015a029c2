#include "core/capture/builds.h"

#include "core/capture/callbacks.h"
#include "core/capture/process_state.h"
#include "core/capture/queries.h"
#include "core/capture/sanitizer/sanitizer.h"
#include "core/capture/trace.h"

#include <mutex>
#include <unordered_set>

namespace clscope::capture {
namespace {

constexpr std::string_view argumentInfo = "-cl-kernel-arg-info";

struct FlaggedPrograms {
    std::mutex mutex;
    std::unordered_set<cl_program> programs;

    void set(cl_program program, bool flagged) {
        const std::lock_guard lock(mutex);
        programs.erase(program);
        if (flagged)
            programs.insert(program);
    }

    bool contains(cl_program program) {
        const std::lock_guard lock(mutex);
        return programs.contains(program);
    }
};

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
        processState<FlaggedPrograms>().set(program, flagged);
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
    if (!call.asks(CL_PROGRAM_BUILD_OPTIONS) || !processState<FlaggedPrograms>().contains(program) ||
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

} // namespace clscope::capture
