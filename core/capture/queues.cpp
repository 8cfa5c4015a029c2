#include "core/capture/queues.h"

#include "core/capture/call_records.h"
#include "core/capture/device_timing.h"
#include "core/capture/process_state.h"
#include "core/capture/queries.h"
#include "core/capture/trace.h"

#include <mutex>
#include <unordered_map>

namespace clscope::capture {
namespace {

constexpr std::size_t propertiesIndex = 2;

/// What the program must be told about a queue whose profiling the layer turned on.
struct Disguise {
    std::vector<Word> properties; ///< As the program gave them.
    bool driverAlwaysProfiles = false;
};

/// An entry outlives its queue, whose events may still be asked for times, until the address is used again.
struct DisguisedQueues {
    std::mutex mutex;
    std::unordered_map<cl_command_queue, Disguise> queues;

    std::optional<Disguise> find(cl_command_queue queue) {
        const std::lock_guard lock(mutex);
        const auto found = queues.find(queue);
        return found == queues.end() ? std::nullopt : std::optional(found->second);
    }

    void set(cl_command_queue queue, std::optional<Disguise> disguise) {
        const std::lock_guard lock(mutex);
        queues.erase(queue);
        if (disguise)
            queues.emplace(queue, std::move(*disguise));
    }
};

/// rusticl and Oclgrind answer profiling queries on any queue, so a program that relies on that must still
/// work.
bool alwaysProfiles(cl_device_id device) {
    const auto platform = ask<cl_platform_id>(driver.clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
    const std::string name = askText(driver.clGetPlatformInfo, platform, CL_PLATFORM_NAME);
    return name == "rusticl" || name == "Oclgrind";
}

/// Where a property list has its flags, which are added if it has none.
Word& flagsIn(std::vector<Word>& properties) {
    for (std::size_t i = 0; i + 1 < properties.size(); i += 2)
        if (properties[i] == CL_QUEUE_PROPERTIES)
            return properties[i + 1];
    if (properties.empty())
        properties.push_back(0);
    properties.insert(properties.begin(), {CL_QUEUE_PROPERTIES, 0});
    return properties[1];
}

} // namespace

void createQueue(Invocation& call) {
    const Word given = call.get(propertiesIndex);
    const bool takesList = call.function != Function::clCreateCommandQueue;
    const std::span<const Word> list = takesList ? propertyList(given) : std::span<const Word>();
    std::vector<Word> changed(list.begin(), list.end());
    Word& flags = takesList ? flagsIn(changed) : call.arguments[propertiesIndex];

    bool forced = settings.deviceTiming != session::DeviceTiming::Off && (list.empty() || list.back() == 0) &&
                  (flags & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE)) == 0;
    if (forced) {
        flags |= CL_QUEUE_PROFILING_ENABLE;
        if (takesList)
            call.set(propertiesIndex, changed.data());
        proceed(call);
        call.set(propertiesIndex, given);
        forced = call.succeeded();
    }
    if (!forced)
        proceed(call);
    if (!call.succeeded())
        return;
    std::optional<Disguise> disguise;
    if (forced)
        disguise = {{list.begin(), list.end()}, alwaysProfiles(call.get<cl_device_id>(1))};
    processState<DisguisedQueues>().set(fromWord<cl_command_queue>(call.result), std::move(disguise));
}

void queryQueue(Invocation& call) {
    if (call.asks(CL_QUEUE_REFERENCE_COUNT))
        pollCommands(); // Drivers count the events that are held for timing.
    const auto disguise = processState<DisguisedQueues>().find(call.get<cl_command_queue>(0));
    if (disguise && call.asks(CL_QUEUE_PROPERTIES_ARRAY)) {
        // The driver still decides whether it knows the query and the queue.
        std::size_t size = 0;
        std::array<Word, 5> probe{call.get(0), CL_QUEUE_PROPERTIES_ARRAY, 0, 0, toWord(&size)};
        Word* const given = std::exchange(call.arguments, probe.data());
        proceed(call);
        call.arguments = given;
        if (call.succeeded())
            call.answer(disguise->properties.data(),
                        size == 0 ? 0 : disguise->properties.size() * sizeof(Word));
        return;
    }
    proceed(call);
    if (const auto flags = call.answered<cl_command_queue_properties>(CL_QUEUE_PROPERTIES); flags && disguise)
        *flags &= ~cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE};
}

void changeQueue(Invocation& call) {
    auto& disguised = processState<DisguisedQueues>();
    const auto queue = call.get<cl_command_queue>(0);
    proceed(call);
    if (!call.succeeded() || !disguised.find(queue))
        return;
    if (const auto before = call.get<cl_command_queue_properties*>("old_properties"))
        *before &= ~cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE};
    if (call.get("properties") & CL_QUEUE_PROFILING_ENABLE)
        disguised.set(queue, std::nullopt);
}

void queryProfiling(Invocation& call) {
    // The answer goes to a scratch value until it is clear that the program would have had one.
    constexpr std::size_t valueIndex = 3, sizeIndex = 4;
    const auto value = call.get<cl_ulong*>(valueIndex);
    const auto size = call.get<std::size_t*>(sizeIndex);
    cl_ulong scratchValue = 0;
    std::size_t scratchSize = 0;
    call.set(valueIndex, value ? &scratchValue : nullptr);
    call.set(sizeIndex, size ? &scratchSize : nullptr);
    proceed(call);
    call.set(valueIndex, value);
    call.set(sizeIndex, size);
    if (!call.succeeded() && call.status != CL_INVALID_VALUE)
        return;

    const auto queue =
        ask<cl_command_queue>(driver.clGetEventInfo, call.get<cl_event>(0), CL_EVENT_COMMAND_QUEUE);
    const auto disguise = processState<DisguisedQueues>().find(queue);
    if (disguise && !disguise->driverAlwaysProfiles)
        call.status = CL_PROFILING_INFO_NOT_AVAILABLE;
    else if (call.succeeded())
        call.answer(&scratchValue, sizeof scratchValue);
}

} // namespace clscope::capture
