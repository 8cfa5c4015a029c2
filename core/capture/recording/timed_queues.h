#pragma once

#include "core/base/units.h"
#include "core/capture/invocation.h"

/// What timing a command costs on each of the program's queues, and how to keep untimed ones from paying.
///
/// NVIDIA's driver takes timestamps for every event of a queue that has profiling on. Where the layer has
/// turned that on, a program that asks for events itself pays for each, whether it is timed or not. So its
/// untimed commands go to a *stand-in*: a second queue, without profiling. At any moment one of the two takes
/// all commands, and at a change the other waits for what the first still has to do, so they run in order.
namespace clscope::capture {

struct TimedQueue;

/// For a call that has created a queue.
void addTimedQueue(const Invocation& creation);

/// Spans one enqueue call.
class QueueUse {
public:
    explicit QueueUse(const Invocation& call);
    QueueUse(const QueueUse&) = delete;
    QueueUse& operator=(const QueueUse&) = delete;
    ~QueueUse();

    Nanoseconds costOfTiming() const;
    /// Chooses the queue for the command, and gives whether it is to be timed there.
    bool route(bool wantsTimes);
    cl_command_queue handle() const { return m_handle; }

private:
    cl_command_queue m_handle;
    bool m_hasEvent;
    TimedQueue* m_queue;
    bool m_isCounted = false;
};

/// The handler's part for clFlush and clFinish.
void proceedOnCurrentQueue(Invocation& call);
void retainQueue(Invocation& call);
void releaseQueue(Invocation& call);
/// These correct the answers of clGetCommandQueueInfo and clGetEventInfo.
void hideStandInFromQueue(const Invocation& call);
void hideStandInFromEvent(const Invocation& call);

/// From now on the program's own queues take all commands. It is for what could fail a change of queue, as a
/// user event can, or reach a queue with no call that the layer routes.
void giveUpStandIns();

} // namespace clscope::capture
