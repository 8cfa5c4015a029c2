#pragma once

#include "core/record/output.h"
#include "core/record/process_status.h"
#include "core/record/program.h"

namespace clscope::record {

/// Follows the processes that use OpenCL, and records their start, resident size and end.
class ProcessWatch {
public:
    ProcessWatch(const Program& program, Output& output) : m_program(program), m_output(output) {}

    /// The session's number for the process with the layer's `serial`, which is recorded if it is new.
    std::uint32_t introduce(session::Word serial, NamespacedId id, std::string_view command,
                            Nanoseconds time);
    void sawExitHandlers(std::uint32_t process) { m_processes[process].exiting = true; }
    /// Ring pages are the recorder's cost, and are left out of the resident size.
    void addRingBytes(std::uint32_t process, std::int64_t bytes) { m_processes[process].ringBytes += bytes; }

    /// Samples sizes and finds what has ended, if it is time to or `now` is the last chance.
    void look(Nanoseconds time, bool lastChance);
    /// Records the ends that look() found, once their processes' records have been drained.
    void recordEnds(Nanoseconds time);

    bool hasEnded(std::uint32_t process) const { return m_processes[process].recordedEnd; }
    bool isRunning(pid_t id) const;
    bool wasSeen(pid_t id) const;
    bool anyRunning() const { return !m_running.empty(); }
    bool anySeen() const { return !m_processes.empty(); }

private:
    struct Process {
        pid_t id = 0; ///< Zero for one in another namespace that had ended before it was looked for.
        std::int64_t ringBytes = 0;
        std::int64_t resident = 0;
        std::optional<int> waitStatus;
        bool exiting = false;
        bool replaced = false;
        bool ended = false;
        bool recordedEnd = false;
    };

    const Program& m_program;
    Output& m_output;
    std::vector<Process> m_processes;
    std::map<session::Word, std::uint32_t> m_running; ///< By serial.
    Nanoseconds m_nextLook = 0;
};

} // namespace clscope::record
