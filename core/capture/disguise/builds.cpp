#include "core/capture/disguise/builds.h"

#include "core/capture/process_state.h"
#include "core/capture/thread_log.h"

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
        listAnswer<cl_device_id>(driver.clGetProgramInfo, program, CL_PROGRAM_DEVICES);
    if (devices.empty())
        return true;
    auto& flagged = processState<FlaggedPrograms>();
    const std::pair key{devices.front(), given};
    if (const std::lock_guard lock(flagged.mutex); flagged.informsUnasked.contains(key))
        return flagged.informsUnasked[key];

    if (ThreadLog::current().callbackDepth > 0) // The driver may be holding its compiler's lock.
        return true;

    const char* source = "kernel void probe(global int* x) {}";
    const auto context = valueAnswer<cl_context>(driver.clGetProgramInfo, program, CL_PROGRAM_CONTEXT);
    bool informs = true;
    if (cl_program probe = driver.clCreateProgramWithSource(context, 1, &source, nullptr, nullptr)) {
        driver.clBuildProgram(probe, 1, devices.data(), given == Given::Null ? nullptr : "", nullptr,
                              nullptr);
        if (cl_kernel kernel = driver.clCreateKernel(probe, "probe", nullptr)) {
            informs = answer(driver.clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_NAME).has_value();
            driver.clReleaseKernel(kernel);
        }
        driver.clReleaseProgram(probe);
    }
    const std::lock_guard lock(flagged.mutex);
    return flagged.informsUnasked[key] = informs;
}

/// The flag is OpenCL 1.2's, and some drivers refuse any option for a binary.
bool takesArgumentInfo(const Invocation& build) {
    const auto program = build.get<cl_program>(Meaning::Program);
    std::size_t sourceSize = 0;
    // The query goes through the later stages, which keep a destroyed program from reaching the driver.
    if (!program || build.below(Function::clGetProgramInfo)(program, CL_PROGRAM_SOURCE, 0, nullptr,
                                                            &sourceSize) != CL_SUCCESS)
        return false;
    for (cl_device_id device :
         listAnswer<cl_device_id>(driver.clGetProgramInfo, program, CL_PROGRAM_DEVICES)) {
        const std::string version = textAnswer(driver.clGetDeviceInfo, device, CL_DEVICE_VERSION);
        if (version.starts_with("OpenCL 1.0") || version.starts_with("OpenCL 1.1"))
            return false;
    }
    return sourceSize > 1;
}

/// NVIDIA's compiler describes a kernel without arguments in a way that its own assembler does not accept.
bool mayChokeOnFlag(cl_device_id device) {
    return textAnswer(driver.clGetDeviceInfo, device, CL_DEVICE_VENDOR).starts_with("NVIDIA");
}

/// Builds again without the flag if the assembler fails. The program's callback hears of the last build
/// alone.
void buildWithFlagIfPossible(Invocation& call, const std::string& options, cl_device_id device) {
    const auto program = call.get<cl_program>(Meaning::Program);
    {
        const Substitution silent(call, Meaning::Callback, nullptr), noData(call, Meaning::UserData, nullptr);
        {
            const Substitution withFlag(call, Meaning::Options, options.c_str());
            call.proceed();
        }
        if (call.status == CL_BUILD_PROGRAM_FAILURE &&
            textAnswer(driver.clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG).find("ptxas") !=
                std::string::npos) {
            processState<FlaggedPrograms>().set(program, std::nullopt);
            call.proceed();
        }
    }
    const auto notify = call.get<void (*)(cl_program, void*)>(Meaning::Callback);
    if (notify && (call.succeeded() || call.status == CL_BUILD_PROGRAM_FAILURE))
        notify(program, call.get<void*>(Meaning::UserData));
}

} // namespace

void buildWithArgumentInfo(Invocation& call) {
    const auto given = call.get<const char*>(Meaning::Options);
    std::string options = given ? given : "";
    const bool flagged = options.find(argumentInfo) == std::string::npos && takesArgumentInfo(call);
    processState<FlaggedPrograms>().set(call.get<cl_program>(Meaning::Program),
                                        flagged ? std::optional(given ? Given::Options : Given::Null)
                                                : std::nullopt);
    // The flag goes first. At the end, a last option that lacks its value would take the flag as that value.
    options.insert(0, options.empty() ? "" : " ").insert(0, argumentInfo);
    if (flagged && call.function == Function::clBuildProgram &&
        (call.number(Meaning::Callback) != 0 || call.number(Meaning::UserData) == 0)) {
        const auto devices = listAnswer<cl_device_id>(
            driver.clGetProgramInfo, call.get<cl_program>(Meaning::Program), CL_PROGRAM_DEVICES);
        if (!devices.empty() && mayChokeOnFlag(devices.front()))
            return buildWithFlagIfPossible(call, options, devices.front());
    }
    const Substitution withFlag(call, Meaning::Options, options.c_str(), flagged);
    call.proceed();
}

void queryBuild(Invocation& call) {
    const auto program = call.get<cl_program>(Meaning::Program);
    if (!call.asks(CL_PROGRAM_BUILD_OPTIONS) || !processState<FlaggedPrograms>().find(program))
        return call.proceed();
    std::string options = textAnswer(call.below(Function::clGetProgramBuildInfo), program,
                                     call.number(Meaning::Device), CL_PROGRAM_BUILD_OPTIONS);
    const std::size_t start = options.find(argumentInfo);
    if (start == std::string::npos)
        return call.proceed();
    options.erase(start, argumentInfo.size() + 1);
    call.answerWith(options.c_str(), options.size() + 1);
}

void queryKernelArgument(Invocation& call) {
    call.proceed();
    if (!call.succeeded())
        return;
    const auto program = valueAnswer<cl_program>(driver.clGetKernelInfo, call.get<cl_kernel>(Meaning::Kernel),
                                                 CL_KERNEL_PROGRAM);
    if (const auto given = processState<FlaggedPrograms>().find(program);
        given && !informsUnasked(program, *given))
        call.status = CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
}

} // namespace clscope::capture
