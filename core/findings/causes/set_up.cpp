// Platforms, devices, contexts, queues and samplers.
#include "core/findings/causes/diagnosis.h"

namespace clscope::findings {
namespace {

void checkDeviceSearch(Diagnosis& call) {
    if (call.code == CL_PLATFORM_NOT_FOUND_KHR)
        call.broken(call.code, "no OpenCL driver is installed", "`clscope devices` says what to install.");
    if (call.code == CL_DEVICE_NOT_FOUND && call.arguments.has(Meaning::DeviceType))
        call.broken(call.code,
                    "the platform has no device of type " +
                        api::flagNames(api::Type::DeviceType, call.arguments.number(Meaning::DeviceType)),
                    "Try the other platforms; `clscope devices` lists them.");
    if (call.code == CL_INVALID_DEVICE_TYPE)
        call.broken(
            call.code,
            fmt::format("the platform does not know the device type {}",
                        api::flagNames(api::Type::DeviceType, call.arguments.number(Meaning::DeviceType))),
            "Pass one of the CL_DEVICE_TYPE_ constants.");
    if (call.arguments.number(Meaning::Room) == 0 && !call.arguments.isNull(Meaning::Found))
        call.broken(CL_INVALID_VALUE,
                    fmt::format("{} is 0, but a list to fill is given", call.name(Meaning::Room)),
                    "To ask for the number alone, pass NULL for the list.");
}

void checkDevicesOfContext(Diagnosis& call) {
    const ObjectId subject = call.model[call.id].subject;
    const ObjectId context = call.arguments.has(Meaning::Context) ? call.known(Meaning::Context)
                             : subject                            ? call.model[subject].context
                                                                  : ObjectId();
    const std::vector<ObjectId>& members = contextOf(call.model, context).devices;
    std::vector<ObjectId> given = call.arguments.objects(Meaning::Devices);
    given.push_back(call.arguments.object(Meaning::Device));
    for (const ObjectId device : given)
        if (device && !members.empty() && call.code == CL_INVALID_DEVICE &&
            std::ranges::count(members, device) == 0)
            call.broken(CL_INVALID_DEVICE,
                        fmt::format("{} is not in {}", call.name(device), call.name(context)),
                        "Use one of the devices that the context was created with.", context);
}

void checkQueueCreation(Diagnosis& call) {
    constexpr std::uint64_t hostFlags = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
    constexpr std::uint64_t deviceFlags = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT;
    const std::span<const std::uint64_t> list = call.arguments.numbers(Meaning::Properties);
    if (!list.empty() && list[0] != 0 && list[0] <= (hostFlags | deviceFlags))
        call.broken(CL_INVALID_VALUE, "properties starts with flags where a property's name belongs",
                    "The list is pairs of name and value: {CL_QUEUE_PROPERTIES, flags, 0}.");
    const std::uint64_t flags = api::creationOf(call.arguments).flags;
    const auto names = [](std::uint64_t bits) { return api::flagNames(api::Type::QueueFlags, bits); };
    if (const std::uint64_t unknown = flags & ~(hostFlags | deviceFlags))
        call.broken(CL_INVALID_VALUE, names(unknown) + " is no queue property", "Pass CL_QUEUE_ flags only.");
    if ((flags & CL_QUEUE_ON_DEVICE) != 0 && (flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0)
        call.broken(CL_INVALID_VALUE,
                    "CL_QUEUE_ON_DEVICE is set without CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE",
                    "A queue on the device must be out of order.");
    if (const std::uint64_t missing = flags & ~call.limit(CL_DEVICE_QUEUE_PROPERTIES).value_or(hostFlags))
        call.broken(CL_INVALID_QUEUE_PROPERTIES, "the device does not support " + names(missing),
                    "Ask CL_DEVICE_QUEUE_ON_HOST_PROPERTIES first, and do without what it lacks.");
}

void checkContextCreation(Diagnosis& call) {
    if (call.code == CL_INVALID_PLATFORM && call.arguments.isNull(Meaning::Properties) &&
        call.function == Function::clCreateContextFromType)
        call.broken(call.code, "properties is NULL, and the loader has no default platform",
                    "Name a platform: {CL_CONTEXT_PLATFORM, platform, 0}.");
    const std::span<const std::uint64_t> list = call.arguments.numbers(Meaning::Properties);
    for (std::size_t i = 0; i + 1 < list.size(); i += 2) {
        if (list[i] == CL_CONTEXT_PLATFORM && list[i + 1] == 0)
            call.broken(CL_INVALID_PLATFORM, "CL_CONTEXT_PLATFORM is NULL",
                        "Check what clGetPlatformIDs returned.");
        for (std::size_t other = 0; other < i; other += 2)
            if (list[other] == list[i])
                call.broken(CL_INVALID_PROPERTY, api::constantName(list[i]) + " is in properties twice",
                            "Give each property once, and end the list with 0.");
    }
}

void checkSamplerCreation(Diagnosis& call) {
    const auto checkMode = [&](Meaning parameter, std::uint64_t first, std::uint64_t last,
                               const char* family) {
        const std::uint64_t mode = call.arguments.number(parameter);
        if (mode < first || mode > last)
            call.broken(CL_INVALID_VALUE,
                        fmt::format("{} is {}, not a {} constant", call.name(parameter),
                                    api::constantName(mode), family),
                        "Check the order of the arguments. The CLK_ constants are for kernels only.");
    };
    checkMode(Meaning::Addressing, CL_ADDRESS_NONE, CL_ADDRESS_MIRRORED_REPEAT, "CL_ADDRESS_");
    checkMode(Meaning::Filter, CL_FILTER_NEAREST, CL_FILTER_LINEAR, "CL_FILTER_");
    const std::uint64_t addressing = call.arguments.number(Meaning::Addressing);
    if (call.arguments.number(Meaning::Normalized) == 0 &&
        (addressing == CL_ADDRESS_REPEAT || addressing == CL_ADDRESS_MIRRORED_REPEAT))
        call.broken(CL_INVALID_VALUE, api::constantName(addressing) + " needs normalized coordinates",
                    "Pass CL_TRUE for normalized_coords, or clamp instead.");
}

} // namespace

void checkSetUp(Diagnosis& call) {
    const api::Effect& effect = call.arguments.signature().effect;
    checkDeviceSearch(call);
    checkDevicesOfContext(call);
    if (effect.role == api::Role::Create && effect.kind == ObjectKind::Queue)
        checkQueueCreation(call);
    if (effect.role == api::Role::Create && effect.kind == ObjectKind::Context)
        checkContextCreation(call);
    if (call.function == Function::clCreateSampler)
        checkSamplerCreation(call);
    if (call.arguments.has(Meaning::Callback) && call.arguments.isNull(Meaning::Callback)) {
        if (effect.role == api::Role::Change)
            call.broken(CL_INVALID_VALUE, "pfn_notify is NULL", "Pass the function to call.");
        else if (!call.arguments.isNull(Meaning::UserData))
            call.broken(CL_INVALID_VALUE, "user_data is given without pfn_notify",
                        "Pass both, or NULL for both.");
    }
}

} // namespace clscope::findings
