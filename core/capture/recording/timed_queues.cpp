#include "core/capture/recording/timed_queues.h"

#include "core/api/timing.h"
#include "core/capture/chain.h"
#include "core/capture/process_state.h"
#include "core/capture/thread_log.h"
#include "core/capture/watcher.h"

#include <mutex>
#include <unordered_map>

namespace clscope::capture {

/// All but `own` and the three after it are guarded by TimedQueues::mutex.
struct TimedQueue {
    cl_command_queue own = nullptr;
    Nanoseconds cost = 0;
    bool asksForTimes = false; ///< The program has turned profiling on itself.
    bool mayHaveStandIn = false;
    bool hasFailed = false; ///< To change queues.
    cl_command_queue standIn = nullptr;
    cl_command_queue current = own;
    int references = 1; ///< The program's.
    /// Those that the driver was not told of. A release flushes, and would otherwise cost a call on each
    /// queue.
    int withheld = 0;
    int enqueuing = 0; ///< Threads that are in an enqueue call.
    Word enqueues = 0;
    Word idleEvents = 0; ///< The program's events on `own` since a command was last timed.
};

namespace {

struct TimedQueues {
    std::mutex mutex; ///< The driver is never called under it.
    /// An entry stays until its address is used again, so a pointer to it is good without the mutex.
    std::unordered_map<cl_command_queue, TimedQueue> byHandle;
    std::atomic<bool> anyStandIn = false;
    std::atomic<bool> haveGivenUp = false;

    /// Hold the mutex.
    TimedQueue* find(cl_command_queue handle) {
        const auto found = byHandle.find(handle);
        return found == byHandle.end() || found->second.references == 0 ? nullptr : &found->second;
    }
};

cl_command_queue makeStandIn(cl_command_queue own) {
    return driver.clCreateCommandQueue(
        valueAnswer<cl_context>(driver.clGetCommandQueueInfo, own, CL_QUEUE_CONTEXT),
        valueAnswer<cl_device_id>(driver.clGetCommandQueueInfo, own, CL_QUEUE_DEVICE), 0, nullptr);
}

bool putBehind(cl_command_queue later, cl_command_queue earlier) {
    cl_event done = nullptr;
    if (driver.clEnqueueMarkerWithWaitList(earlier, 0, nullptr, &done) != CL_SUCCESS)
        return false;
    const bool waits = driver.clFlush(earlier) == CL_SUCCESS &&
                       driver.clEnqueueBarrierWithWaitList(later, 1, &done, nullptr) == CL_SUCCESS;
    driver.clReleaseEvent(done);
    return waits;
}

/// Makes the other of the two queues the current one, unless another thread enqueues meanwhile: its command
/// could land behind the marker. The lock is held before and after. The caller counts as enqueuing.
void changeQueue(TimedQueue& queue, std::unique_lock<std::mutex>& lock) {
    if (queue.enqueuing > 1)
        return;
    const Word enqueues = queue.enqueues;
    cl_command_queue from = queue.current, standIn = queue.standIn;
    lock.unlock();
    if (!standIn)
        standIn = makeStandIn(queue.own);
    cl_command_queue to = from == queue.own ? standIn : queue.own;
    const bool isReady = standIn && putBehind(to, from);
    processState<TimedQueues>().anyStandIn = true;
    lock.lock();
    queue.standIn = standIn;
    queue.hasFailed = !isReady;
    if (isReady && queue.enqueues == enqueues)
        queue.current = to;
}

void returnToOwn(TimedQueue& queue, std::unique_lock<std::mutex>& lock) {
    if (queue.current == queue.own)
        return;
    ++queue.enqueuing;
    changeQueue(queue, lock);
    --queue.enqueuing;
}

} // namespace

void addTimedQueue(const Invocation& creation) {
    if (settings.deviceTiming == session::DeviceTiming::Off)
        return;
    const auto device = creation.get<cl_device_id>(Meaning::Device);
    const auto handle = fromWord<cl_command_queue>(creation.result);
    const Word flags = api::creationOf(creation).flags;
    const api::Sizes properties = creation.numbers(Meaning::Properties);
    const bool isPlain =
        flags == 0 && properties.size() <= (api::propertyIn(properties, CL_QUEUE_PROPERTIES) ? 3 : 1);
    const TimedQueue queue{.own = handle,
                           .cost = api::costOfTiming(
                               valueAnswer<cl_device_type>(driver.clGetDeviceInfo, device, CL_DEVICE_TYPE)),
                           .asksForTimes = (flags & CL_QUEUE_PROFILING_ENABLE) != 0,
                           // Later stages put commands of their own on the program's queue.
                           .mayHaveStandIn = isPlain && settings.mayLeaveCommandsUntimed() &&
                                             isOnlyRecorded(Function::clEnqueueNDRangeKernel) &&
                                             valueAnswer<cl_uint>(driver.clGetDeviceInfo, device,
                                                                  CL_DEVICE_VENDOR_ID) == api::nvidiaVendor};
    auto& queues = processState<TimedQueues>();
    const std::lock_guard lock(queues.mutex);
    queues.byHandle[handle] = queue;
}

QueueUse::QueueUse(const Invocation& call)
    : m_handle(call.get<cl_command_queue>(Meaning::Queue)), m_hasEvent(call.number(Meaning::NewEvent) != 0) {
    auto& queues = processState<TimedQueues>();
    const std::lock_guard lock(queues.mutex);
    m_queue = queues.find(m_handle);
    if (m_queue && m_queue->mayHaveStandIn) {
        ++m_queue->enqueuing;
        ++m_queue->enqueues;
        m_isCounted = true;
    }
}

QueueUse::~QueueUse() {
    if (m_isCounted) {
        const std::lock_guard lock(processState<TimedQueues>().mutex);
        --m_queue->enqueuing;
    }
}

Nanoseconds QueueUse::costOfTiming() const {
    if (!m_queue)
        return api::costOfTiming(CL_DEVICE_TYPE_GPU);
    return m_hasEvent && m_queue->asksForTimes ? api::costOfReadingTimes : m_queue->cost;
}

bool QueueUse::route(bool wantsTimes) {
    constexpr Word worthAQueue = 32, worthAChange = 4;
    if (!m_isCounted)
        return wantsTimes;
    auto& queues = processState<TimedQueues>();
    std::unique_lock lock(queues.mutex);
    TimedQueue& queue = *m_queue;
    const bool isOnOwn = queue.current == queue.own;
    queue.idleEvents = wantsTimes ? 0 : queue.idleEvents + (isOnOwn && m_hasEvent);
    const bool wantsOwn = wantsTimes || queues.haveGivenUp || queue.hasFailed ||
                          queue.idleEvents < (queue.standIn ? worthAChange : worthAQueue);
    if (wantsOwn != isOnOwn && ThreadLog::current().callbackDepth == 0)
        changeQueue(queue, lock);
    m_handle = queue.current;
    return wantsTimes && m_handle == queue.own;
}

void proceedOnCurrentQueue(Invocation& call) {
    auto& queues = processState<TimedQueues>();
    auto handle = call.get<cl_command_queue>(Meaning::Queue);
    if (queues.anyStandIn) {
        const std::lock_guard lock(queues.mutex);
        if (const TimedQueue* queue = queues.find(handle))
            handle = queue->current;
    }
    const Substitution current(call, Meaning::Queue, handle);
    call.proceed();
}

void retainQueue(Invocation& call) {
    auto& queues = processState<TimedQueues>();
    std::unique_lock lock(queues.mutex);
    if (TimedQueue* queue = queues.find(call.get<cl_command_queue>(Meaning::Queue))) {
        ++queue->references;
        if (queue->standIn) {
            ++queue->withheld;
            return call.conclude(CL_SUCCESS);
        }
    }
    lock.unlock();
    call.proceed();
}

void releaseQueue(Invocation& call) {
    auto& queues = processState<TimedQueues>();
    std::unique_lock lock(queues.mutex);
    TimedQueue* queue = queues.find(call.get<cl_command_queue>(Meaning::Queue));
    const bool isLast = !queue || --queue->references == 0;
    cl_command_queue standIn = queue ? queue->standIn : nullptr, current = queue ? queue->current : nullptr;
    const bool isWithheld = standIn && queue->withheld > 0;
    if (isWithheld)
        --queue->withheld;
    else if (standIn && isLast)
        queue->standIn = nullptr;
    lock.unlock();
    if (standIn)
        driver.clFlush(current);
    if (isWithheld)
        return call.conclude(CL_SUCCESS);
    if (isLast) // The events that the layer holds would keep the queue.
        pollEvents();
    if (standIn && isLast)
        driver.clReleaseCommandQueue(standIn);
    call.proceed();
}

void hideStandInFromQueue(const Invocation& call) {
    auto& queues = processState<TimedQueues>();
    const std::lock_guard lock(queues.mutex);
    const TimedQueue* queue = queues.find(call.get<cl_command_queue>(Meaning::Queue));
    if (const auto count = call.answered<cl_uint>(CL_QUEUE_REFERENCE_COUNT); count && queue)
        *count += queue->withheld;
}

/// Once the program has released its queue, an event of the stand-in names that, since only that still lives.
void hideStandInFromEvent(const Invocation& call) {
    auto& queues = processState<TimedQueues>();
    const auto named = call.answered<cl_command_queue>(CL_EVENT_COMMAND_QUEUE);
    if (!named || !*named || !queues.anyStandIn)
        return;
    const std::lock_guard lock(queues.mutex);
    for (const auto& [own, queue] : queues.byHandle)
        if (queue.standIn == *named)
            *named = own;
}

void giveUpStandIns() {
    auto& queues = processState<TimedQueues>();
    queues.haveGivenUp = true;
    if (!queues.anyStandIn)
        return;
    std::unique_lock lock(queues.mutex);
    std::vector<TimedQueue*> away;
    for (auto& [own, queue] : queues.byHandle)
        if (queue.standIn)
            away.push_back(&queue);
    for (TimedQueue* queue : away)
        returnToOwn(*queue, lock);
}

} // namespace clscope::capture
