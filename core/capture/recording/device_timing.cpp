#include "core/capture/recording/device_timing.h"

#include "core/api/timing.h"
#include "core/capture/command_list.h"
#include "core/capture/process_state.h"
#include "core/capture/recording/sampling.h"
#include "core/capture/watcher.h"

// Events are polled after the program's waits, every 128 commands, ten times a second during a long wait, and
// once at exit. The layer never waits for one.

namespace clscope::capture {
namespace {

using session::DeviceTiming;

struct Timed {
    cl_event event;
    Word token;
    Word sampleGroup;
};

struct TimedCommands {
    CommandList<Timed> list;
    std::atomic<unsigned> sincePoll = 0;
    std::atomic<bool> someMayFail = false;
    std::atomic<bool> hasSomeToRelease = false;

    std::mutex mutex;
    std::vector<Timed> toRelease; ///< Those that were found over at a time when nothing may be released.
};

/// The queue that this thread has just waited for.
constinit thread_local cl_command_queue awaitedQueue = nullptr;

/// Records the command's end if it has ended.
///
/// Asking for an event's status makes AMD's driver enqueue a marker and Intel's flush the queue, so it is
/// asked only where the time of the command's end can't tell: that is missing for a command that failed.
bool recordIfOver(const Timed& command, bool mayLackTimes) {
    const auto stamp = [&](cl_uint query) {
        return valueAnswer<cl_ulong>(driver.clGetEventProfilingInfo, command.event, query);
    };
    cl_ulong end = 0;
    const bool answers = driver.clGetEventProfilingInfo(command.event, CL_PROFILING_COMMAND_END, sizeof end,
                                                        &end, nullptr) == CL_SUCCESS;
    cl_int state = CL_COMPLETE;
    if (!answers || api::isFakeTimestamp(end) || processState<TimedCommands>().someMayFail) {
        state = answers || mayLackTimes ? stateOf(command.event) : CL_QUEUED;
        if (state > CL_COMPLETE)
            return false;
        end = stamp(CL_PROFILING_COMMAND_END);
    }
    std::array<cl_ulong, 4> times{};
    if (state == CL_COMPLETE)
        times = {stamp(CL_PROFILING_COMMAND_QUEUED), stamp(CL_PROFILING_COMMAND_SUBMIT),
                 stamp(CL_PROFILING_COMMAND_START), end};

    const auto [queued, submitted, started, ended] = times;
    ThreadLog::current().record(session::CommandEnd{command.token, state, queued, submitted - queued,
                                                    started - submitted, ended - started});
    if (command.sampleGroup != 0)
        processState<Sampling>().addTime(command.sampleGroup, ended - started);
    return true;
}

void pollTimes(Occasion occasion) {
    auto& timed = processState<TimedCommands>();
    if (timed.list.size() == 0 && !timed.hasSomeToRelease)
        return;
    const std::uint64_t began = ThreadLog::now();
    const Nanoseconds beganAt = session::monotonicNow();
    timed.sincePoll = 0;
    std::vector<Timed> ended;
    timed.list.poll(
        [&](const Timed& command, const auto& queue) {
            return recordIfOver(command, timed.someMayFail || occasion >= Occasion::DuringWait ||
                                             queue.handle == awaitedQueue ||
                                             (queue.flags & CL_QUEUE_PROFILING_ENABLE) == 0);
        },
        ended);
    {
        const std::lock_guard lock(timed.mutex);
        timed.hasSomeToRelease = occasion == Occasion::DuringWait;
        if (occasion == Occasion::DuringWait) {
            timed.toRelease.insert(timed.toRelease.end(), ended.begin(), ended.end());
            return;
        }
        ended.insert(ended.end(), timed.toRelease.begin(), timed.toRelease.end());
        timed.toRelease.clear();
    }
    for (const Timed& command : ended)
        driver.clReleaseEvent(command.event);
    ThreadLog::current().addOverhead(ThreadLog::now() - began);
    if (ended.empty())
        return;
    constexpr Nanoseconds worthRecording = 20'000;
    const Nanoseconds took = session::monotonicNow() - beganAt;
    if (settings.mayLeaveCommandsUntimed())
        processState<Sampling>().charge(took - std::ssize(ended) * api::costOfReadingTimes);
    if (took >= worthRecording && !isOnOwnThread())
        ThreadLog::current().record(session::Stall{static_cast<Word>(took), 1});
}

} // namespace

TimedCommand::TimedCommand(Invocation& call, const ThreadLog& log)
    : m_call(call), m_queue(call), m_wanted(m_queue.route(choose(log))),
      m_onQueue(call, Meaning::Queue, m_queue.handle()),
      m_ownEvent(call, Meaning::NewEvent, &m_event,
                 call.eventIsOurs = m_wanted && call.number(Meaning::NewEvent) == 0) {}

bool TimedCommand::choose(const ThreadLog& log) {
    if (settings.deviceTiming == DeviceTiming::Off || !m_call.canHaveEvent() || !log.recording() ||
        shared->isSkipping())
        return false;
    if (settings.mayLeaveCommandsUntimed())
        m_sampleGroup = processState<Sampling>().choose(m_call, m_queue.costOfTiming());
    return !settings.mayLeaveCommandsUntimed() || m_sampleGroup != 0;
}

bool TimedCommand::accept() {
    if (!m_wanted || !m_call.succeeded()) {
        m_event = nullptr;
    } else if (!m_call.eventIsOurs) {
        m_event = *m_call.get<cl_event*>(Meaning::NewEvent);
        driver.clRetainEvent(m_event);
    }
    return m_event != nullptr;
}

void TimedCommand::watch() {
    constexpr unsigned pollEvery = 128;
    if (!m_event)
        return;
    [[maybe_unused]] static const bool watched = (watchWith(pollTimes, true), true);
    auto queue = m_call.get<cl_command_queue>(Meaning::Queue);
    // The enqueue of a command buffer need not name a queue, so the event is asked for it.
    if (!queue)
        queue = valueAnswer<cl_command_queue>(driver.clGetEventInfo, m_event, CL_EVENT_COMMAND_QUEUE);
    auto& timed = processState<TimedCommands>();
    timed.list.add(queue, {m_event, m_call.commandToken, m_sampleGroup});
    if (++timed.sincePoll >= pollEvery)
        pollEvents();
}

void pollAfterWait(const Invocation& wait) {
    if (!wait.succeeded())
        processState<TimedCommands>().someMayFail = true;
    awaitedQueue = wait.get<cl_command_queue>(Meaning::Queue);
    pollEvents(Occasion::AfterWait);
    awaitedQueue = nullptr;
}

void queryEvent(Invocation& call) {
    call.proceed();
    hideStandInFromEvent(call);
    auto& timed = processState<TimedCommands>();
    const auto count = call.answered<cl_uint>(CL_EVENT_REFERENCE_COUNT);
    const auto isThisOne = [&](const Timed& command) {
        return toWord(command.event) == call.number(Meaning::Event);
    };
    if (count && *count > 1 && timed.list.any(isThisOne))
        --*count;
    // A program that polls an event never waits, so an answer of "complete" is treated as the end of a wait.
    if (const auto state = call.answered<cl_int>(CL_EVENT_COMMAND_EXECUTION_STATUS);
        state && *state <= CL_COMPLETE) {
        timed.someMayFail = timed.someMayFail || *state < CL_COMPLETE;
        pollEvents(Occasion::AfterWait);
    }
}

void setUserEventStatus(Invocation& call) {
    if (call.get<cl_int>(Meaning::ExecutionStatus) < CL_COMPLETE)
        processState<TimedCommands>().someMayFail = true;
    call.proceed();
}

} // namespace clscope::capture
