#pragma once

#include "core/capture/invocation.h"
#include "core/capture/recording/timed_queues.h"
#include "core/capture/thread_log.h"

/// Gets each command's device times from its event, by polling: see watcher.h. A callback would double the
/// cost of a launch on NVIDIA, and never comes after a failed dependency.
namespace clscope::capture {

/// Spans one enqueue call. It asks for an event where the program did not.
class TimedCommand {
public:
    TimedCommand(Invocation& call, const ThreadLog& log);

    /// After the driver has returned: whether times will follow.
    bool accept();
    /// After the return was recorded, since another thread may record the times at once.
    void watch();

private:
    bool choose(const ThreadLog& log);

    Invocation& m_call;
    cl_event m_event = nullptr;
    Word m_sampleGroup = 0;
    QueueUse m_queue;
    bool m_wanted;
    Substitution m_onQueue;
    Substitution m_ownEvent;
};

/// After a call that has waited for the device.
void pollAfterWait(const Invocation& wait);

/// clGetEventInfo, without the layer's reference in the count.
void queryEvent(Invocation& call);
void setUserEventStatus(Invocation& call);

} // namespace clscope::capture
