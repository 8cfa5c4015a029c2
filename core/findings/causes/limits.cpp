#include "core/findings/causes/diagnosis.h"

namespace clscope::findings {

api::KernelNeeds needsOf(const Model& model, model::LaunchId id) {
    const model::Launch& launch = model[id];
    const model::Kernel& kernel = model[launch.kernel];
    api::KernelNeeds needs{.requiredGroupSize = kernel.requiredGroupSize};
    if (kernel.localBytes != 0) {
        const std::vector<ObjectId>& devices = contextOf(model, model[launch.kernelObject].context).devices;
        const model::DeviceDetails& device = deviceOf(model, devices.empty() ? ObjectId() : devices.front());
        needs.ownLocalBytes = api::ownLocalBytesIn(kernel.localBytes, device.text(CL_DEVICE_VENDOR),
                                                   device.text(CL_DRIVER_VERSION));
    }
    for (std::uint32_t i = 0; i < std::min<std::size_t>(kernel.parameters.size(), launch.bindingCount); ++i) {
        const model::Binding& binding = model.bindings[launch.firstBinding + i];
        const std::uint32_t space = kernel.parameters[i].addressSpace;
        if (space == CL_KERNEL_ARG_ADDRESS_CONSTANT) {
            needs.constantBuffers.emplace_back(i, binding.object ? model[binding.object].size : 0);
        } else if (binding.setBy && !binding.object && (space == CL_KERNEL_ARG_ADDRESS_LOCAL || space == 0)) {
            const model::Arguments set(model, binding.setBy);
            needs.localArgumentBytes +=
                set.isNull(Meaning::ArgumentValue) ? set.number(Meaning::ArgumentSize) : 0;
        }
    }
    return needs;
}

std::vector<api::Demand> demandsOf(const Model& model, CallId call) {
    const model::Arguments arguments(model, call);
    const model::LaunchId launch = arguments.signature().effect.command == api::CommandKind::Kernel
                                       ? launchOf(model, call)
                                       : model::LaunchId();
    return launch ? api::demandsOfLaunch(needsOf(model, launch), api::launchOf(arguments).local)
                  : api::demandsOfCreation(arguments);
}

Cause describeExcess(const Model& model, CallId call, const api::Demand& demand, std::uint64_t limit,
                     std::string_view device) {
    const std::string bound = fmt::format("{} {}", device, api::constantName(demand.query));
    const std::uint64_t amount = demand.amount;
    const model::Kernel& kernel = kernelOf(model, model[call].subject);
    const model::Arguments arguments(model, call);
    const api::Sizes given = api::launchOf(arguments).local,
                     local = given.empty() ? kernel.requiredGroupSize : given;
    switch (demand.query) {
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return {fmt::format("the {} {}{} exceeds {} of {} work-items",
                            given.empty() ? "reqd_work_group_size" : "local size", extentText(local),
                            local.size() > 1 ? fmt::format(" = {}", amount) : "", bound, limit),
                "Keep the product of the local sizes within CL_KERNEL_WORK_GROUP_SIZE, or pass NULL."};
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return {fmt::format("local_work_size[{}] is {}, which exceeds {} of {}", demand.dimension, amount,
                            bound, limit),
                "Use a smaller local size, or pass NULL."};
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return {fmt::format("kernel '{}' needs {} bytes of local memory, which exceeds {} of {} bytes",
                            kernel.name, amount, bound, limit),
                "Ask for that limit, and choose tiles that fit. Local memory is for one work-group: size it "
                "by the "
                "local size, not the global one."};
    case CL_DEVICE_MAX_CONSTANT_ARGS:
        return {fmt::format("kernel '{}' has {}, more than {} of {}", kernel.name,
                            counted(amount, "constant argument"), bound, limit),
                "Make some of them `global const`."};
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE: {
        const ObjectId buffer = bindingsOf(model, launchOf(model, call)).at(demand.argument).object;
        Cause cause{fmt::format("{} is constant memory, and the {} of {} exceed {} of {}",
                                argumentName(kernel, demand.argument), counted(amount, "byte"),
                                nameOf(model, buffer), bound, formatBytes(limit)),
                    "Make the parameter `global const`."};
        relateCreation(model, buffer, cause.related);
        return cause;
    }
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return {fmt::format("size is {} ({}), more than {} of {}", counted(amount, "byte"),
                            formatBytes(amount), bound, formatBytes(limit)),
                static_cast<std::int64_t>(amount) < 0
                    ? "That is a negative number: look for an overflow."
                    : "Ask for that limit, and split the data over several buffers."};
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN:
        return {
            fmt::format(
                "the origin {} is not a multiple of {} alignment of {} bytes (CL_DEVICE_MEM_BASE_ADDR_ALIGN)",
                amount, device, limit / 8),
            "Pad the parts to that alignment, which the query gives in bits, or pass the kernel an offset."};
    case CL_DEVICE_SVM_CAPABILITIES: {
        const std::uint64_t missing = amount & ~limit;
        return {fmt::format("{} does not have {}", bound,
                            missing & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER ? "any SVM"
                            : missing & CL_DEVICE_SVM_FINE_GRAIN_BUFFER ? "fine-grained SVM"
                                                                        : "SVM atomics"),
                "Ask for it first, and use buffers where it is missing."};
    }
    case CL_DEVICE_IMAGE_SUPPORT:
        return {fmt::format("{} is false", bound), "Ask for it first, and use buffers there."};
    default:
        return {fmt::format("{} is {}, more than {} of {}", demand.field, amount, bound, limit),
                "Split the image into tiles, or use a buffer."};
    }
}

void checkLimits(Diagnosis& call) {
    for (const api::Demand& demand : demandsOf(call.model, call.id)) {
        const std::optional<std::uint64_t> limit = call.limit(demand.query, demand.dimension);
        if (!limit || !demand.isBeyond(*limit))
            continue;
        // NVIDIA answers a group that is too large with this code.
        const bool isOfGroup = demand.code == CL_INVALID_WORK_GROUP_SIZE && call.code == CL_OUT_OF_RESOURCES;
        call.broken(isOfGroup ? call.code : demand.code,
                    describeExcess(call.model, call.id, demand, *limit, "the device's"));
    }
}

} // namespace clscope::findings
