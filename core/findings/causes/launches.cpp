#include "core/findings/causes/diagnosis.h"

namespace clscope::findings {
namespace {

using api::Sizes;

void checkGlobalSize(Diagnosis& call, Sizes global) {
    const std::uint64_t dimensions = call.arguments.number(Meaning::Dimensions);
    const std::uint64_t most = call.limit(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS).value_or(3);
    if (dimensions < 1 || dimensions > most)
        call.broken(CL_INVALID_WORK_DIMENSION,
                    fmt::format("work_dim is {}, not from 1 to {}", dimensions, most),
                    "It is the number of dimensions, not of work-items.");
    if (call.arguments.isNull(Meaning::GlobalSize))
        call.broken(
            CL_INVALID_GLOBAL_WORK_SIZE, "global_work_size is NULL",
            "Check the order of the arguments: the offset comes first, then the global and the local size.");
    const Sizes offset = call.arguments.numbers(Meaning::GlobalOffset);
    const std::uint64_t largest = call.limit(CL_DEVICE_ADDRESS_BITS) == 32U ? UINT32_MAX : UINT64_MAX;
    for (std::size_t i = 0; i < global.size(); ++i) {
        if (global[i] == 0 && call.code == CL_INVALID_GLOBAL_WORK_SIZE)
            call.broken(call.code, fmt::format("global_work_size[{}] is 0", i),
                        "Skip the launch when there is no work.");
        else if (global[i] > std::min<std::uint64_t>(largest, INT64_MAX))
            call.broken(
                CL_INVALID_GLOBAL_WORK_SIZE,
                fmt::format("global_work_size[{}] is {}, more than the device can count", i, global[i]),
                "Look for a negative number, or an array of int where size_t is needed.");
        else if (i < offset.size() && offset[i] > largest - global[i])
            call.broken(CL_INVALID_GLOBAL_OFFSET,
                        fmt::format("global_work_offset[{}] {} plus the global size overflows", i, offset[i]),
                        "Look for a negative number, or pass NULL.");
    }
}

void checkKernelsLimit(Diagnosis& call, const model::Kernel& kernel, Sizes local) {
    const std::uint64_t items = api::Grid::productOf(local);
    if (kernel.maxGroupSize != 0 && items > kernel.maxGroupSize &&
        items <= call.limit(CL_DEVICE_MAX_WORK_GROUP_SIZE).value_or(items))
        call.broken(
            call.code == CL_OUT_OF_RESOURCES ? call.code : CL_INVALID_WORK_GROUP_SIZE,
            fmt::format(
                "the local size {}{} exceeds this kernel's CL_KERNEL_WORK_GROUP_SIZE of {} work-items",
                extentText(local), local.size() > 1 ? fmt::format(" = {}", items) : "", kernel.maxGroupSize),
            "Keep the product of the local sizes within CL_KERNEL_WORK_GROUP_SIZE, or pass NULL.");
}

void checkLocalSize(Diagnosis& call, const model::Kernel& kernel, Sizes global, Sizes local) {
    std::array<std::uint64_t, 3> padded{1, 1, 1};
    std::copy_n(local.begin(), std::min(local.size(), padded.size()), padded.begin());
    if (kernel.requiredGroupSize[0] != 0 &&
        (local.empty() ? call.code == CL_INVALID_WORK_GROUP_SIZE : padded != kernel.requiredGroupSize))
        call.broken(CL_INVALID_WORK_GROUP_SIZE,
                    fmt::format("the local size is {}, but kernel '{}' has reqd_work_group_size {}",
                                local.empty() ? "NULL" : extentText(local), kernel.name,
                                extentText(kernel.requiredGroupSize)),
                    "Pass exactly that local size.");
    checkKernelsLimit(call, kernel, local);
    // OpenCL 2.0 allows a smaller last group, so an uneven split counts only with this code.
    for (std::size_t i = 0;
         i < std::min(global.size(), local.size()) && call.code == CL_INVALID_WORK_GROUP_SIZE; ++i) {
        if (local[i] == 0)
            call.broken(call.code, fmt::format("local_work_size[{}] is 0", i),
                        "To let the driver choose, pass NULL.");
        else if (global[i] % local[i] != 0)
            call.broken(
                call.code,
                fmt::format("the global size {} is not a multiple of the local size {}{}", global[i],
                            local[i], global.size() > 1 ? fmt::format(" in dimension {}", i) : ""),
                fmt::format("Round the global size up to {} and let the kernel return early for the extra "
                            "work-items, or pass NULL as the local size.",
                            (global[i] / local[i] + 1) * local[i]));
    }
}

void checkBindings(Diagnosis& call, const model::Kernel& kernel,
                   const std::vector<model::Binding>& bindings) {
    std::vector<std::string> unset;
    for (std::size_t i = 0; i < kernel.parameters.size(); ++i)
        if (i >= bindings.size() || !bindings[i].setBy)
            unset.push_back(argumentName(kernel, i));
    if (!unset.empty())
        call.broken(CL_INVALID_KERNEL_ARGS,
                    fmt::format("{} of kernel '{}' {} never set", listed(unset), kernel.name,
                                unset.size() == 1 ? "was" : "were"),
                    "Set every argument on this kernel object, and check what clSetKernelArg returns.",
                    call.known(Meaning::Kernel));
}

} // namespace

void checkLaunch(Diagnosis& call) {
    if (call.arguments.signature().effect.command != api::CommandKind::Kernel)
        return;
    const model::Kernel& kernel = kernelOf(call.model, call.known(Meaning::Kernel));
    if (call.arguments.has(Meaning::GlobalSize)) {
        const Sizes global = call.arguments.numbers(Meaning::GlobalSize);
        checkGlobalSize(call, global);
        checkLocalSize(call, kernel, global, call.arguments.numbers(Meaning::LocalSize));
    }
    if (const model::LaunchId launch = launchOf(call.model, call.id))
        checkBindings(call, kernel, bindingsOf(call.model, launch));
    if (call.code == CL_INVALID_PROGRAM_EXECUTABLE && !call.devices().empty())
        call.broken(call.code,
                    fmt::format("kernel '{}' was not built for the queue's {}", kernel.name,
                                call.name(call.devices()[0])),
                    "Give clBuildProgram every device that will run it, or NULL for all.");
}

} // namespace clscope::findings
