#include "core/capture/sanitizer/commands.h"

#include "core/capture/call_records.h"
#include "core/capture/device_timing.h"
#include "core/capture/process_state.h"
#include "core/capture/sanitizer/guards.h"
#include "core/capture/sanitizer/host_memory.h"
#include "core/capture/sanitizer/launch_capture.h"
#include "core/capture/sanitizer/launch_checks.h"

#include <algorithm>

namespace clscope::capture::sanitizer {
namespace {

using api::CommandKind;

struct Flight {
    SharedEvent event; ///< Null for a launch that was refused, whose inspection still has to end.
    std::vector<TrackedPointer> used;
    std::vector<TrackedPointer> written;
    std::unique_ptr<Inspection> inspection;
    std::mutex concluding;
    bool concluded = false;
    bool waitedOnce = false;
};

struct Flights {
    std::mutex mutex;
    std::vector<std::shared_ptr<Flight>> open;
    std::size_t nextPoll = 0;

    auto snapshot() {
        const std::lock_guard lock(mutex);
        return open;
    }
};

std::vector<KernelArgument> argumentsOf(const TrackedPointer& kernel) {
    const std::lock_guard lock(registry().mutex);
    return kernel ? kernel->arguments : std::vector<KernelArgument>();
}

void findObjects(const Invocation& call, const std::vector<KernelArgument>& arguments, Flight& flight) {
    const auto add = [&flight](const TrackedPointer& object, bool mayWrite) {
        flight.used.push_back(object);
        if (mayWrite && api::isMemory(object->kind))
            flight.written.push_back(object);
    };
    for (std::size_t i = 0; i < call.signature.count; ++i)
        if (i != call.signature.waitList)
            for (const TrackedPointer& object : registry().objectsOf(call, i))
                add(object, call.signature.declared[i].access != api::Access::Read);
    for (const KernelArgument& argument : arguments)
        if (argument.object)
            add(argument.object, argument.writable);
}

void takeOff(const Invocation& call, const Flight& flight) {
    const TrackedPointer tracked = registry().find(call.get(0), ObjectKind::Queue);
    const bool inOrder = tracked && !(tracked->flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    const auto queue = call.get<cl_command_queue>(0);
    const CommandKind kind = call.signature.effect.command;
    const std::lock_guard lock(registry().mutex);
    for (const TrackedPointer& object : flight.used)
        ++object->holders;
    for (const TrackedPointer& object : flight.written) {
        Writers& writers = object->root().writers;
        const bool follows = writers.inFlight++ == 0 || (inOrder && writers.queue == queue);
        writers.unordered |= !follows;
        writers.epoch += !follows;
        writers.queue = queue;
        object->root().mappings += (kind == CommandKind::Map) - (kind == CommandKind::Unmap);
    }
}

void land(const Flight& flight) {
    {
        const std::lock_guard lock(registry().mutex);
        for (const TrackedPointer& object : flight.written)
            if (Writers& writers = object->root().writers; --writers.inFlight == 0)
                writers.unordered = false;
    }
    for (const TrackedPointer& object : flight.used)
        registry().letGo(object);
}

void planInspection(const Invocation& call, const TrackedPointer& kernel,
                    const std::vector<KernelArgument>& arguments, bool checks, Flight& flight) {
    const bool captures = isLaunchToCapture(kernel->kernelName);
    // A wait list that is not one is the driver's to refuse, untouched.
    const std::size_t list = call.signature.waitList;
    if ((!checks && !captures) || call.get(0) == 0 || arrayOf(call, list).size() != call.get(list - 1) ||
        (call.get(list) != 0) != (call.get(list - 1) != 0))
        return;
    flight.inspection = std::make_unique<Inspection>(call);
    if (captures)
        planLaunchCapture(*flight.inspection, call, arguments);
    Word shape = std::hash<std::string>()(kernel->kernelName);
    for (const Word size : arrayOf(call, call.signature.find("global_work_size")))
        shape = shape * 1'000'003 + size;
    if (checks)
        planLaunchChecks(*flight.inspection, arguments, shape);
}

/// Calls the driver with the inspection's commands in the wait list, and with an event whoever else wants
/// one.
void submit(Invocation& call, Flight& flight) {
    const std::size_t list = call.signature.waitList, eventIndex = call.signature.outEvent;
    std::array<Word, api::Signature::maxParameters> arguments{};
    std::copy_n(call.arguments, call.signature.count, arguments.begin());
    Word* const given = std::exchange(call.arguments, arguments.data());
    const std::vector<cl_event> waitList =
        flight.inspection ? flight.inspection->waitList() : std::vector<cl_event>();
    if (!waitList.empty()) {
        call.set(list - 1, waitList.size());
        call.set(list, waitList.data());
    }
    Origins origins{};
    addressPaddedBuffers(call, origins);
    cl_event own = nullptr;
    if (eventIndex != api::Signature::absent && call.get(eventIndex) == 0 &&
        call.function != Function::clEnqueueMarker)
        call.set(eventIndex, &own);
    call.callDriver();
    if (const auto event = call.get<cl_event*>(eventIndex); event && call.succeeded() && *event) {
        if (event != &own)
            driver.clRetainEvent(*event);
        flight.event = adoptEvent(*event);
    }
    call.arguments = given;
}

void trackEvent(const Invocation& call, Flight& flight) {
    const TrackedPointer queue = registry().find(call.get(0), ObjectKind::Queue);
    flight.used.push_back(std::make_shared<Tracked>(Tracked{.kind = ObjectKind::Event,
                                                            .handle = toWord(flight.event.get()),
                                                            .context = queue ? queue->context : nullptr,
                                                            .queue = queue,
                                                            .holders = 1,
                                                            .ownReference = flight.event}));
    registry().add(flight.used.back());
}

/// False while it, or its inspection, has yet to end.
bool conclude(Flight& flight, bool patient) {
    constexpr Nanoseconds patience = 2'000'000'000;
    if (flight.event && stateOf(flight.event) > CL_COMPLETE)
        return false;
    // A thread that has waited for the launch must not go on while another is still reading its memory.
    std::unique_lock lock(flight.concluding, std::defer_lock);
    if (patient)
        lock.lock();
    else if (!lock.try_lock())
        return false;
    if (flight.concluded)
        return false;
    if (flight.inspection) {
        const bool waits = patient && flight.event && !std::exchange(flight.waitedOnce, true);
        if (!flight.inspection->ends(waits ? patience : 0))
            return false;
        flight.inspection->drawConclusions();
    }
    return flight.concluded = true;
}

} // namespace

void enqueue(Invocation& call, bool checks) {
    const auto flight = std::make_shared<Flight>();
    const bool launches = call.signature.effect.command == CommandKind::Kernel;
    const TrackedPointer kernel = launches ? registry().find(call.get(1), ObjectKind::Kernel) : nullptr;
    const std::vector<KernelArgument> arguments = argumentsOf(kernel);
    if (std::ranges::any_of(
            arguments, [](const KernelArgument& argument) { return registry().isDead(argument.object); }))
        return call.conclude(CL_INVALID_KERNEL_ARGS);

    findObjects(call, arguments, *flight);
    takeOff(call, *flight);
    if (kernel)
        planInspection(call, kernel, arguments, checks, *flight);
    submit(call, *flight);
    if (flight->inspection)
        flight->inspection->launched(flight->event);
    if (flight->event && call.get(call.signature.outEvent) != 0 && !call.eventIsOurs)
        trackEvent(call, *flight);
    if (flight->event && checks)
        watchHostMemory(call, flight->event);
    if (!flight->event && !flight->inspection)
        return land(*flight);

    auto& flights = processState<Flights>();
    std::unique_lock lock(flights.mutex);
    flights.open.push_back(flight);
    const bool due = flights.open.size() >= flights.nextPoll;
    lock.unlock();
    if (due)
        pollFlights(false);
}

void pollFlights(bool patient) {
    auto& flights = processState<Flights>();
    std::vector<std::shared_ptr<Flight>> ended = flights.snapshot();
    std::erase_if(ended, [patient](const auto& flight) { return !conclude(*flight, patient); });
    {
        std::ranges::sort(ended);
        const std::lock_guard lock(flights.mutex);
        std::erase_if(flights.open,
                      [&ended](const auto& flight) { return std::ranges::binary_search(ended, flight); });
        flights.nextPoll = 2 * flights.open.size() + 32;
    }
    if (ended.empty())
        return;
    pollCommands(); // The session must show a command as over before a call is refused because it is.
    for (const auto& flight : ended)
        land(*flight);
}

void spoilComparisonsOfHostMemory() {
    for (const auto& flight : processState<Flights>().snapshot()) {
        const std::lock_guard lock(registry().mutex);
        for (const TrackedPointer& object : flight->written)
            if (Tracked& root = object->root(); root.hostPointer != 0 || root.kind == ObjectKind::Svm)
                ++root.writers.epoch;
    }
}

} // namespace clscope::capture::sanitizer
