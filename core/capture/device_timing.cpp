#include "core/capture/device_timing.h"

#include "core/capture/process_state.h"
#include "core/capture/queries.h"
#include "core/capture/sampling.h"
#include "core/capture/trace.h"

#include <algorithm>
#include <csignal>
#include <deque>
#include <thread>

namespace clscope::capture {
namespace {

using session::DeviceTiming;

struct Watched {
    cl_event event;
    Word token;
    Word sampleGroup;
};

struct WatchedQueue {
    cl_command_queue queue;
    bool inOrder;
    std::deque<Watched> commands;
};

/// The driver is never called under the lock: releasing an event can run the program's callbacks.
struct Watchlist {
    std::mutex mutex;
    std::vector<WatchedQueue> queues; ///< Those that had commands at the last poll, or got some since.
    std::atomic<std::size_t> count = 0;
    std::atomic<unsigned> sincePoll = 0;
    std::atomic<bool> stopped = false;

    std::atomic<int> waitingThreads = 0;
    std::once_flag watcherStarted;
    std::mutex watcherPolling;
    bool exiting = false;
    std::vector<cl_event> collectedByWatcher; ///< For the program's threads to release; under watcherPolling.

    WatchedQueue* find(cl_command_queue queue) {
        const auto found = std::ranges::find(queues, queue, &WatchedQueue::queue);
        return found == queues.end() ? nullptr : &*found;
    }

    WatchedQueue& findOrAdd(cl_command_queue queue, bool inOrder) {
        WatchedQueue* found = find(queue);
        return found ? *found : queues.emplace_back(WatchedQueue{queue, inOrder, {}});
    }
};

constexpr unsigned pollEvery = 128;
constexpr std::size_t batchSize = 64;

/// Records the command's end if it has ended.
bool collect(ThreadLog& log, const Watched& command) {
    cl_int state = CL_QUEUED;
    const cl_int problem = driver.clGetEventInfo(command.event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                                 sizeof state, &state, nullptr);
    if (problem == CL_SUCCESS && state > CL_COMPLETE)
        return false;
    std::array<cl_ulong, 4> times{};
    for (cl_uint i = 0; i < times.size() && state == CL_COMPLETE; ++i)
        times[i] =
            ask<cl_ulong>(driver.clGetEventProfilingInfo, command.event, CL_PROFILING_COMMAND_QUEUED + i);

    log.put(command.token);
    log.put(toWord(problem != CL_SUCCESS ? problem : state));
    for (std::size_t i = 0; i < times.size(); ++i)
        log.put(times[i] - (i > 0 ? times[i - 1] : 0));
    log.publish(session::Kind::CommandEnd);
    if (command.sampleGroup != 0)
        processState<Sampling>().addTime(command.sampleGroup, times[3] - times[2]);
    return true;
}

/// An in-order queue is polled up to its first unfinished command. On another, one that never ends must not
/// hold up the rest, so unfinished commands go to the back, and polling stops at a batch in which none had
/// ended.
void pollQueue(ThreadLog& log, Watchlist& list, cl_command_queue queue,
               std::vector<cl_event>& collectedEvents) {
    std::vector<Watched> batch;
    for (bool more = true; more;) {
        bool inOrder = true;
        if (const std::lock_guard lock(list.mutex); WatchedQueue* watched = list.find(queue)) {
            inOrder = watched->inOrder;
            const auto end = watched->commands.begin() + std::min(batchSize, watched->commands.size());
            batch.assign(watched->commands.begin(), end);
            watched->commands.erase(watched->commands.begin(), end);
        }
        bool heldUp = false;
        const std::size_t ended = std::erase_if(batch, [&](const Watched& command) {
            const bool collected = !heldUp && collect(log, command);
            heldUp = inOrder && !collected;
            if (collected)
                collectedEvents.push_back(command.event);
            return collected;
        });
        list.count -= ended;
        more = ended > 0 && !heldUp && ended + batch.size() == batchSize;
        if (!batch.empty()) {
            const std::lock_guard lock(list.mutex);
            std::deque<Watched>& commands = list.findOrAdd(queue, inOrder).commands;
            commands.insert(inOrder ? commands.begin() : commands.end(), batch.begin(), batch.end());
            batch.clear();
        }
    }
}

void pollQueues(Watchlist& list, std::vector<cl_event>& collectedEvents) {
    std::vector<cl_command_queue> queues;
    {
        const std::lock_guard lock(list.mutex);
        std::erase_if(list.queues, [](const WatchedQueue& queue) { return queue.commands.empty(); });
        for (const WatchedQueue& watched : list.queues)
            queues.push_back(watched.queue);
    }
    for (cl_command_queue queue : queues)
        pollQueue(ThreadLog::current(), list, queue, collectedEvents);
}

/// It calls the driver only while one of the program's threads is inside it, and so never during its
/// teardown. It releases nothing, which could run the program's callbacks.
void watchLongWaits(Watchlist* list) {
    pthread_setname_np(pthread_self(), "clscope");
    for (;;) {
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
        const std::lock_guard lock(list->watcherPolling);
        if (list->waitingThreads > 0 && list->count > 0 && !list->stopped && !list->exiting)
            pollQueues(*list, list->collectedByWatcher);
    }
}

void startWatcher(Watchlist* list) {
    sigset_t all{}, previous{};
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous); // The program's signals are not for this thread.
    try {
        std::thread(watchLongWaits, list).detach();
    } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): times then come after each wait.
    }
    pthread_sigmask(SIG_SETMASK, &previous, nullptr);
}

/// Other threads may still be waiting, and that must not send the watcher into a driver that is closing down.
void pollAtExit() {
    auto& list = processState<Watchlist>();
    {
        const std::lock_guard lock(list.watcherPolling);
        list.exiting = true;
    }
    pollCommands();
}

bool holds(cl_event event) {
    auto& list = processState<Watchlist>();
    const std::lock_guard lock(list.mutex);
    return std::ranges::any_of(list.queues, [event](const WatchedQueue& queue) {
        return std::ranges::find(queue.commands, event, &Watched::event) != queue.commands.end();
    });
}

} // namespace

TimedCommand::TimedCommand(Invocation& call, const ThreadLog& log) : m_call(call) {
    const std::size_t index = call.signature.outEvent;
    const bool eventRequired = call.function == Function::clEnqueueMarker;
    if (settings.deviceTiming == DeviceTiming::Off || index == api::Signature::absent || !log.recording() ||
        (eventRequired && call.get(index) == 0))
        return;
    if (settings.deviceTiming == DeviceTiming::Sampled)
        m_sampleGroup = processState<Sampling>().choose(call);
    m_wanted = settings.deviceTiming == DeviceTiming::All || m_sampleGroup != 0;
    if (m_wanted && call.get(index) == 0) {
        call.set(index, &m_event);
        call.eventIsOurs = true;
    }
}

bool TimedCommand::accept() {
    if (!m_wanted || !m_call.succeeded()) {
        m_event = nullptr;
    } else if (!m_call.eventIsOurs) {
        m_event = *m_call.get<cl_event*>(m_call.signature.outEvent);
        driver.clRetainEvent(m_event);
    }
    return m_event != nullptr;
}

void TimedCommand::watch() {
    if (!m_event)
        return;
    // Registered this late so that it runs before the exit handlers that the driver set up as it started.
    [[maybe_unused]] static const int registered = std::atexit(pollAtExit);

    auto& list = processState<Watchlist>();
    const auto queue = m_call.get<cl_command_queue>(0);
    std::unique_lock lock(list.mutex);
    WatchedQueue* watched = list.find(queue);
    if (!watched || watched->commands.empty()) { // The address may be another queue's by now.
        lock.unlock();
        const auto flags = ask<Word>(driver.clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES);
        lock.lock();
        watched = &list.findOrAdd(queue, true);
        watched->inOrder = (flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
    }
    watched->commands.push_back({m_event, m_call.commandToken, m_sampleGroup});
    ++list.count;
    lock.unlock();
    if (++list.sincePoll >= pollEvery)
        pollCommands();
}

bool HostWait::begin() {
    auto& list = processState<Watchlist>();
    ++list.waitingThreads;
    if (settings.deviceTiming != DeviceTiming::Off)
        std::call_once(list.watcherStarted, startWatcher, &list);
    return true;
}

void HostWait::end() {
    auto& list = processState<Watchlist>();
    --list.waitingThreads;
    std::vector<cl_event> events;
    {
        const std::lock_guard lock(list.watcherPolling);
        events.swap(list.collectedByWatcher);
    }
    for (cl_event event : events)
        driver.clReleaseEvent(event);
    pollCommands();
}

void pollCommands() {
    auto& list = processState<Watchlist>();
    if (list.count == 0 || list.stopped)
        return;
    const std::uint64_t began = ThreadLog::now();
    list.sincePoll = 0;
    std::vector<cl_event> events;
    pollQueues(list, events);
    for (cl_event event : events)
        driver.clReleaseEvent(event);
    ThreadLog::current().addOverhead(ThreadLog::now() - began);
}

void stopDeviceTiming() {
    pollCommands();
    processState<Watchlist>().stopped = true;
}

void queryEvent(Invocation& call) {
    proceed(call);
    const auto count = call.answered<cl_uint>(CL_EVENT_REFERENCE_COUNT);
    if (count && *count > 1 && holds(call.get<cl_event>(0)))
        --*count;
    // For a program that polls, this is its wait.
    if (const auto state = call.answered<cl_int>(CL_EVENT_COMMAND_EXECUTION_STATUS);
        state && *state <= CL_COMPLETE)
        pollCommands();
}

} // namespace clscope::capture
