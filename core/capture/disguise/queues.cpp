#include "core/capture/disguise/queues.h"

#include "core/capture/process_state.h"

#include <mutex>
#include <unordered_map>

namespace clscope::capture {
namespace {

/// What the program must be told about a queue whose profiling the layer turned on.
struct Disguise {
    std::vector<Word> properties; ///< As the program gave them.
    bool onOclgrind = false;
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

bool isOclgrind(cl_device_id device) {
    const auto platform = valueAnswer<cl_platform_id>(driver.clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
    return textAnswer(driver.clGetPlatformInfo, platform, CL_PLATFORM_NAME) == "Oclgrind";
}

/// Oclgrind answers profiling queries on any queue, and so does rusticl in the versions whose times are
/// placeholders. A program that relies on that must still work.
bool profilesUnasked(const Disguise& disguise, cl_event event) {
    const auto end = valueAnswer<cl_ulong>(driver.clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END);
    return disguise.onOclgrind || (end != 0 && api::isFakeTimestamp(end));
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

void createProfilingQueue(Invocation& call) {
    const api::Sizes list = call.numbers(Meaning::Properties);
    const Word flags = api::creationOf(call).flags;
    bool forced =
        (list.empty() || list.back() == 0) && (flags & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE)) == 0;
    if (forced) {
        std::vector<Word> changed(list.begin(), list.end());
        flagsIn(changed) |= CL_QUEUE_PROFILING_ENABLE;
        const Substitution asList(call, Meaning::Properties, changed.data());
        const Substitution asFlags(call, Meaning::Flags, flags | CL_QUEUE_PROFILING_ENABLE);
        call.proceed();
        forced = call.succeeded();
    }
    if (!forced)
        call.proceed();
    if (!call.succeeded())
        return;
    std::optional<Disguise> disguise;
    if (forced)
        disguise = {{list.begin(), list.end()}, isOclgrind(call.get<cl_device_id>(Meaning::Device))};
    processState<DisguisedQueues>().set(fromWord<cl_command_queue>(call.result), std::move(disguise));
}

void queryQueue(Invocation& call) {
    const auto queue = call.get<cl_command_queue>(Meaning::Queue);
    const auto disguise = processState<DisguisedQueues>().find(queue);
    if (disguise && call.asks(CL_QUEUE_PROPERTIES_ARRAY)) {
        // The driver still decides whether it knows the query and the queue.
        std::size_t size = 0;
        call.conclude(call.below(call.function)(queue, CL_QUEUE_PROPERTIES_ARRAY, 0, nullptr, &size));
        if (call.succeeded())
            call.answerWith(disguise->properties.data(),
                            size == 0 ? 0 : disguise->properties.size() * sizeof(Word));
        return;
    }
    call.proceed();
    if (const auto flags = call.answered<cl_command_queue_properties>(CL_QUEUE_PROPERTIES); flags && disguise)
        *flags &= ~cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE};
}

void changeQueue(Invocation& call) {
    auto& disguised = processState<DisguisedQueues>();
    const auto queue = call.get<cl_command_queue>(Meaning::Queue);
    call.proceed();
    if (!call.succeeded() || !disguised.find(queue))
        return;
    if (const auto before = call.get<cl_command_queue_properties*>(Meaning::OldFlags))
        *before &= ~cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE};
    if (call.number(Meaning::Flags) & CL_QUEUE_PROFILING_ENABLE)
        disguised.set(queue, std::nullopt);
}

void queryProfiling(Invocation& call) {
    // The answer goes to a scratch value until it is clear that the program would have had one.
    cl_ulong value = 0;
    {
        std::size_t size = 0;
        const Substitution scratchValue(call, Meaning::Answer, &value, call.number(Meaning::Answer) != 0);
        const Substitution scratchSize(call, Meaning::ReturnedSize, &size);
        call.proceed();
    }
    if (!call.succeeded() && call.status != CL_INVALID_VALUE)
        return;

    const auto event = call.get<cl_event>(Meaning::Event);
    const auto disguise = processState<DisguisedQueues>().find(
        valueAnswer<cl_command_queue>(driver.clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE));
    if (disguise && !profilesUnasked(*disguise, event))
        call.conclude(CL_PROFILING_INFO_NOT_AVAILABLE);
    else if (call.succeeded())
        call.answerWith(&value, sizeof value);
}

} // namespace clscope::capture
