#pragma once

#include "core/capture/invocation.h"
#include "core/capture/thread_log.h"

/// Gets each command's device times from its event.
///
/// Events are polled on the program's own threads, after its waits and now and then as it enqueues. A
/// callback would double the cost of a launch on NVIDIA, and never comes after a failed dependency. The layer
/// never waits.
namespace clscope::capture {

/// Spans one enqueue call. It asks for an event where the program did not.
class TimedCommand {
public:
    TimedCommand(Invocation& call, const ThreadLog& log);
    TimedCommand(const TimedCommand&) = delete;
    TimedCommand& operator=(const TimedCommand&) = delete;

    /// After the driver has returned: whether times will follow.
    bool accept();
    /// After the return was recorded, since another thread may record the times at once.
    void watch();

private:
    Invocation& m_call;
    cl_event m_event = nullptr;
    Word m_sampleGroup = 0;
    bool m_wanted = false;
};

/// Spans a call that may wait for the device. While one lasts, a thread of the layer's polls ten times a
/// second, so that a long wait shows its progress live and is not taken for a hang.
class HostWait {
public:
    explicit HostWait(bool waits) : m_waits(waits && begin()) {}
    HostWait(const HostWait&) = delete;
    HostWait& operator=(const HostWait&) = delete;
    ~HostWait() {
        if (m_waits)
            end();
    }

private:
    static bool begin();
    static void end();

    bool m_waits;
};

/// Records the times of the commands that have ended, and lets go of their events.
void pollCommands();
/// One last poll.
void stopDeviceTiming();

/// clGetEventInfo, without the layer's reference in the count.
void queryEvent(Invocation& call);

} // namespace clscope::capture
