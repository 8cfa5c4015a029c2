#include "core/capture/tracking/trailing_commands.h"

#include "core/capture/chain.h"
#include "core/capture/command_list.h"
#include "core/capture/process_state.h"
#include "core/capture/thread_log.h"
#include "core/capture/tracking/side_commands.h"

#include <mutex>
#include <unordered_map>

namespace clscope::capture {
namespace {

struct Trail {
    const TrailingCommands* owner;
    cl_command_queue queue;
    std::vector<SharedEvent> events;
    std::atomic<bool> isOver = false; ///< A callback has said so, and inside one the driver is not asked.
};
using TrailPointer = std::shared_ptr<Trail>;

struct Trails {
    std::mutex mutex; ///< No event is released under it.
    std::unordered_multimap<cl_event, TrailPointer> byCommand;
    std::atomic<std::size_t> count = 0;
    std::atomic<int> unsetUserEvents = 0;
};

/// Those of the events in a parameter of the call.
std::vector<TrailPointer> trailsOf(const Invocation& call, Meaning parameter) {
    auto& trails = processState<Trails>();
    if (trails.count == 0)
        return {};
    const Word one = call.number(parameter);
    const api::Sizes events = parameter == Meaning::WaitList ? call.numbers(parameter) : api::Sizes(&one, 1);
    std::vector<TrailPointer> found;
    const std::lock_guard lock(trails.mutex);
    for (const Word event : events)
        for (auto [entry, end] = trails.byCommand.equal_range(fromWord<cl_event>(event)); entry != end;
             ++entry)
            if (!entry->second->isOver)
                found.push_back(entry->second);
    return found;
}

void waitForTrailsToo(Invocation& call) {
    call.proceed();
    for (const TrailPointer& trail : trailsOf(call, Meaning::WaitList))
        if (call.succeeded() || call.status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
            awaitOwnCommands(trail->queue, trail->events);
}

void enqueueBehindTrails(Invocation& call) {
    const std::vector<TrailPointer> trails = trailsOf(call, Meaning::WaitList);
    if (trails.empty())
        return call.proceed();
    const api::Sizes given = call.numbers(Meaning::WaitList);
    std::vector<Word> waitList(given.begin(), given.end());
    for (const TrailPointer& trail : trails)
        for (const SharedEvent& event : trail->events)
            waitList.push_back(toWord(event.get()));
    const Substitution list(call, Meaning::WaitList, waitList.data());
    const Substitution count(call, std::size_t{call.signature()[Meaning::WaitList].countIndex},
                             waitList.size());
    call.proceed();
}

void answerStillRunning(Invocation& call) {
    call.proceed();
    cl_int* state = call.answered<cl_int>(CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (!state || *state != CL_COMPLETE)
        return;
    for (const TrailPointer& trail : trailsOf(call, Meaning::Event))
        for (const SharedEvent& event : trail->events)
            if (stateOf(event.get()) > CL_COMPLETE)
                *state = CL_RUNNING;
}

/// Only a command that is over has times, so some programs poll for those.
void giveTimesOnceOver(Invocation& call) {
    call.proceed();
    if (!call.succeeded() || ThreadLog::current().callbackDepth > 0)
        return;
    for (const TrailPointer& trail : trailsOf(call, Meaning::Event))
        if (stateOf(call.get<cl_event>(Meaning::Event)) == CL_COMPLETE)
            awaitOwnCommands(trail->queue, trail->events);
}

/// Calls the program's function once its command and all that trail it have ended, or at once if its command
/// fails.
struct DelayedCallback {
    void (*function)(cl_event, cl_int, void*);
    void* userData;
    SharedEvent command;
    std::vector<std::weak_ptr<Trail>> trails;
    std::atomic<int> awaited = 1;
    std::atomic<bool> hasRun = false;

    static void arrive(cl_event event, cl_int state, void* data) {
        auto* self = static_cast<DelayedCallback*>(data);
        if (event == self->command.get() && state < CL_COMPLETE) {
            self->hasRun = true;
            self->function(event, state, self->userData);
        }
        if (--self->awaited > 0)
            return;
        const std::unique_ptr<DelayedCallback> last(self);
        for (const std::weak_ptr<Trail>& watched : last->trails)
            if (const TrailPointer trail = watched.lock())
                trail->isOver = true;
        if (!last->hasRun)
            last->function(last->command.get(), CL_COMPLETE, last->userData);
    }
};

void delayCallback(Invocation& call) {
    const std::vector<TrailPointer> trails = trailsOf(call, Meaning::Event);
    if (trails.empty() || call.number(Meaning::Callback) == 0 ||
        call.get<cl_int>(Meaning::ExecutionStatus) != CL_COMPLETE)
        return call.proceed();
    const auto event = call.get<cl_event>(Meaning::Event);
    driver.clRetainEvent(event);
    auto* delayed =
        new DelayedCallback{.function = call.get<decltype(DelayedCallback::function)>(Meaning::Callback),
                            .userData = call.get<void*>(Meaning::UserData),
                            .command = adoptEvent(event),
                            .trails = {trails.begin(), trails.end()}};
    for (const TrailPointer& trail : trails) {
        for (const SharedEvent& own : trail->events) {
            ++delayed->awaited;
            if (driver.clSetEventCallback(own.get(), CL_COMPLETE, DelayedCallback::arrive, delayed) !=
                CL_SUCCESS)
                --delayed->awaited;
        }
    }
    const Substitution function(call, Meaning::Callback, &DelayedCallback::arrive);
    const Substitution data(call, Meaning::UserData, delayed);
    call.proceed();
    if (!call.succeeded()) {
        delayed->hasRun = true;
        DelayedCallback::arrive(nullptr, CL_COMPLETE, delayed);
    }
}

template <int change>
void countUnsetEvents(Invocation& call) {
    call.proceed();
    if (call.succeeded())
        processState<Trails>().unsetUserEvents += change;
}

} // namespace

bool usesMemoryOfProgram(const Work& work) {
    return std::ranges::any_of(work.used, [](const TrackedPointer& object) {
        const Tracked& root = object->root();
        return api::isMemory(root.kind) &&
               (root.kind == ObjectKind::Svm || root.hostPointer != 0 ||
                api::signature(root.createdBy).effect.sharing != api::Sharing::None);
    });
}

TrailingCommands::TrailingCommands(cl_event command, cl_command_queue queue,
                                   std::span<const SharedEvent> trailing)
    : m_command(command) {
    const auto trail = std::make_shared<Trail>(this, queue, std::vector(trailing.begin(), trailing.end()));
    auto& trails = processState<Trails>();
    const std::lock_guard lock(trails.mutex);
    trails.byCommand.emplace(command, trail);
    ++trails.count;
}

TrailingCommands::~TrailingCommands() {
    TrailPointer own; // Its destructor runs after the unlock.
    auto& trails = processState<Trails>();
    const std::lock_guard lock(trails.mutex);
    const auto [first, end] = trails.byCommand.equal_range(m_command);
    if (const auto entry =
            std::find_if(first, end, [this](const auto& one) { return one.second->owner == this; });
        entry != end) {
        own = std::move(trails.byCommand.extract(entry).mapped());
        --trails.count;
    }
}

void awaitOwnCommands(cl_command_queue queue, std::span<const SharedEvent> events) {
    constexpr Nanoseconds second = 1'000'000'000;
    endWithin(queue, events, (programCanHoldCommandsUp() ? 10 : 120) * second);
}

bool programCanHoldCommandsUp() {
    return processState<Trails>().unsetUserEvents > 0;
}

Handler trailingStage(Function function) {
    if (!trackingStage(function))
        return nullptr;
    switch (function) {
    case Function::clGetEventInfo: return answerStillRunning;
    case Function::clGetEventProfilingInfo: return giveTimesOnceOver;
    case Function::clSetEventCallback: return delayCallback;
    case Function::clSetUserEventStatus: return countUnsetEvents<-1>;
    default: break;
    }
    const api::Signature& signature = api::signature(function);
    const api::Effect& effect = signature.effect;
    if (effect.role == Role::Create &&
        (effect.kind == ObjectKind::Event || effect.kind == ObjectKind::Semaphore))
        return countUnsetEvents<1>;
    if (!signature.has(Meaning::WaitList))
        return nullptr;
    return effect.role == Role::Wait      ? waitForTrailsToo
           : effect.role == Role::Enqueue ? enqueueBehindTrails
                                          : nullptr;
}

} // namespace clscope::capture
