#pragma once

#include "core/session/description.h"

#include <sys/types.h>

#include <atomic>
#include <map>

namespace clscope::record {

/// Whether the latest signal since the last call asked to pause the recording or to resume it, if one came.
std::optional<bool> takePauseRequest();

/// The recorded program and its descendants: starting them, stopping them, and learning how they ended.
class Program {
public:
    /// Throws Error when it can't be started. `doorbell` is set when a signal needs supervise() to run.
    /// With no `descriptors` it has the recorder's.
    Program(const std::vector<std::string>& command, const std::vector<std::string>& environment,
            std::vector<int> descriptors, double timeoutSeconds, std::atomic<std::uint32_t>& doorbell);
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;
    ~Program();

    /// Collects ended children, and acts on signals and the timeout. True once the program itself has ended.
    bool supervise();
    /// How often Ctrl+C has been pressed. The program gets each, and may handle it and go on.
    int interrupts() const { return m_interrupts; }
    /// Ends the program and its descendants, by force if they do not end when asked.
    void stop(session::StopCause cause);
    bool wasStopped() const { return m_killAt || m_stopCause != session::StopCause::None; }

    /// The wait status of a process that has ended as the recorder's child. Orphans become its children.
    std::optional<int> statusOf(pid_t process) const;
    std::vector<pid_t> descendants() const;
    session::Ending ending() const;

private:
    void signalAll(int signal) const;

    pid_t m_process = 0;
    std::map<pid_t, int> m_statuses;
    std::optional<Nanoseconds> m_timeoutAt;
    std::optional<Nanoseconds> m_killAt;
    int m_interrupts = 0;
    Nanoseconds m_interruptedAt = 0;
    session::StopCause m_stopCause = session::StopCause::None;
};

} // namespace clscope::record
