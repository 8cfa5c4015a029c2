#include "core/findings/causes/diagnosis.h"

namespace clscope::findings {
namespace {

struct CoreQueries {
    Function function;
    std::uint64_t first;
    std::uint64_t last;
};

/// What every driver must answer. Any other query may be unknown to it.
constexpr std::array<CoreQueries, 13> coreQueries{{
    {Function::clGetPlatformInfo, CL_PLATFORM_PROFILE, CL_PLATFORM_EXTENSIONS},
    {Function::clGetDeviceInfo, CL_DEVICE_TYPE, CL_DEVICE_PLATFORM},
    {Function::clGetContextInfo, CL_CONTEXT_REFERENCE_COUNT, CL_CONTEXT_NUM_DEVICES},
    {Function::clGetCommandQueueInfo, CL_QUEUE_CONTEXT, CL_QUEUE_PROPERTIES},
    {Function::clGetMemObjectInfo, CL_MEM_TYPE, CL_MEM_OFFSET},
    {Function::clGetImageInfo, CL_IMAGE_FORMAT, CL_IMAGE_DEPTH},
    {Function::clGetSamplerInfo, CL_SAMPLER_REFERENCE_COUNT, CL_SAMPLER_FILTER_MODE},
    {Function::clGetProgramInfo, CL_PROGRAM_REFERENCE_COUNT, CL_PROGRAM_BINARIES},
    {Function::clGetProgramBuildInfo, CL_PROGRAM_BUILD_STATUS, CL_PROGRAM_BUILD_LOG},
    {Function::clGetKernelInfo, CL_KERNEL_FUNCTION_NAME, CL_KERNEL_PROGRAM},
    {Function::clGetKernelWorkGroupInfo, CL_KERNEL_WORK_GROUP_SIZE, CL_KERNEL_PRIVATE_MEM_SIZE},
    {Function::clGetEventInfo, CL_EVENT_COMMAND_QUEUE, CL_EVENT_CONTEXT},
    {Function::clGetEventProfilingInfo, CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_END},
}};

/// The call that answers a core query.
std::optional<Function> homeOf(std::uint64_t query) {
    for (const CoreQueries& core : coreQueries)
        if (query >= core.first && query <= core.last)
            return core.function;
    return {};
}

/// The size of the answer, where the session knows it.
std::optional<std::size_t> answerSize(const Diagnosis& call, std::uint32_t query) {
    const model::DeviceDetails& device = deviceOf(call.model, call.arguments.object(Meaning::Device));
    if (call.function == Function::clGetDeviceInfo && device.knows(query))
        return device.answers.at(query).size();
    if (call.function == Function::clGetEventProfilingInfo)
        return sizeof(cl_ulong);
    if (query == CL_KERNEL_WORK_GROUP_SIZE || query == CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE ||
        query == CL_MEM_SIZE)
        return sizeof(std::size_t);
    return {};
}

} // namespace

bool asksWhatIsThere(const Model& model, CallId id) {
    const model::Call& call = model[id];
    switch (call.status) {
    case CL_DEVICE_NOT_FOUND:
    case CL_PLATFORM_NOT_FOUND_KHR:
    case CL_KERNEL_ARG_INFO_NOT_AVAILABLE: return true;
    // Drivers older than CL_DEVICE_TYPE_CUSTOM give this code when they are asked for such devices.
    case CL_INVALID_DEVICE_TYPE:
        return model::Arguments(model, id).number(Meaning::DeviceType) == CL_DEVICE_TYPE_CUSTOM;
    case CL_INVALID_OPERATION:
    case CL_INVALID_GL_OBJECT: return call.role() == api::Role::Query;
    case CL_INVALID_COMMAND_QUEUE:
        return call.role() == api::Role::Query &&
               model::Arguments(model, id).number(Meaning::Query) == CL_QUEUE_SIZE;
    case CL_INVALID_VALUE: {
        const model::Arguments arguments(model, id);
        if (call.function == Function::clCreateSubDevices)
            return arguments.isNull(Meaning::Found);
        return call.role() == api::Role::Query && arguments.has(Meaning::Query) &&
               !homeOf(arguments.number(Meaning::Query));
    }
    default: return false;
    }
}

void checkQuery(Diagnosis& call) {
    if (call.model[call.id].role() != api::Role::Query)
        return;
    const auto query = static_cast<std::uint32_t>(call.arguments.number(Meaning::Query));
    const std::string name = call.arguments.has(Meaning::Query) ? api::constantName(query) : "this call";
    const std::optional<Function> home = homeOf(query);
    if (call.code == CL_KERNEL_ARG_INFO_NOT_AVAILABLE)
        call.broken(call.code, "the program was not built from source with -cl-kernel-arg-info",
                    "Add that option.");
    else if (asksWhatIsThere(call.model, call.id) &&
             (call.arguments.has(Meaning::Query) || call.code == CL_INVALID_OPERATION))
        call.broken(
            call.code,
            fmt::format("the driver does not support {}{}", name,
                        call.arguments.isNull(Meaning::Answer) ? "" : ", or has a longer answer than fits"),
            "");
    else if (home && *home != call.function)
        call.broken(CL_INVALID_VALUE, fmt::format("{} is a query of {}", name, api::signature(*home).name),
                    "Use that call.");
    else if (home && call.code == CL_INVALID_VALUE && !call.arguments.isNull(Meaning::Answer)) {
        const std::optional<std::size_t> needed = answerSize(call, query);
        call.broken(
            call.code,
            fmt::format("param_value_size {} is too small for {}{}", call.arguments.number(Meaning::Room),
                        name, needed ? ", which takes " + counted(*needed, "byte") : ""),
            "Use the query's own type. For text and lists, ask for the size first with a NULL param_value.");
    }
}

} // namespace clscope::findings
