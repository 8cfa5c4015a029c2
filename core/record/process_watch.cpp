#include "core/record/process_watch.h"

#include "core/session/notes.h"

#include <sys/wait.h>

#include <algorithm>

namespace clscope::record {

using session::ProcessFate;
using session::Word;

std::uint32_t ProcessWatch::introduce(Word serial, NamespacedId ownId, std::string_view command,
                                      Nanoseconds time) {
    if (const auto known = m_running.find(serial); known != m_running.end())
        return known->second;
    const std::optional<pid_t> id = localIdOf(ownId);
    for (const auto& [other, index] : m_running)
        if (Process& earlier = m_processes[index]; earlier.id == id)
            earlier.replaced = earlier.ended = true;
    addNote(m_output, time,
            session::ProcessStart{static_cast<std::uint32_t>(id.value_or(ownId.id)), command});
    m_processes.push_back({.id = id.value_or(0)});
    m_nextLook = 0;
    return m_running[serial] = static_cast<std::uint32_t>(m_processes.size() - 1);
}

bool ProcessWatch::isRunning(pid_t id) const {
    return std::ranges::any_of(m_running,
                               [&](const auto& entry) { return m_processes[entry.second].id == id; });
}

bool ProcessWatch::wasSeen(pid_t id) const {
    return std::ranges::count(m_processes, id, &Process::id) > 0;
}

void ProcessWatch::look(Nanoseconds time, bool lastChance) {
    constexpr Nanoseconds interval = 20'000'000;
    if (time < m_nextLook && !lastChance)
        return;
    m_nextLook = time + interval;
    for (const auto& [serial, index] : m_running) {
        Process& process = m_processes[index];
        const ProcessStatus status = process.id > 0 ? statusOf(process.id) : ProcessStatus{};
        if (!status.running) {
            process.ended = true;
            process.waitStatus = status.waitStatus ? status.waitStatus : m_program.statusOf(process.id);
        }
        const std::int64_t resident = static_cast<std::int64_t>(status.residentBytes) - process.ringBytes;
        if (resident > 0 && resident != process.resident) {
            process.resident = resident;
            addNote(m_output, time, session::Resident{index, static_cast<Word>(resident)});
        }
    }
}

void ProcessWatch::recordEnds(Nanoseconds time) {
    std::erase_if(m_running, [&](const auto& entry) {
        Process& process = m_processes[entry.second];
        if (!process.ended)
            return false;
        const bool signalled = process.waitStatus && WIFSIGNALED(*process.waitStatus);
        const ProcessFate fate = process.replaced                        ? ProcessFate::Replaced
                                 : signalled                             ? ProcessFate::Signalled
                                 : process.waitStatus || process.exiting ? ProcessFate::Exited
                                                                         : ProcessFate::Vanished;
        session::ProcessEnd end{entry.second, fate};
        if (signalled)
            end.signal = WTERMSIG(*process.waitStatus);
        else if (process.waitStatus)
            end.exitCodePlusOne = WEXITSTATUS(*process.waitStatus) + 1;
        addNote(m_output, time, end);
        return process.recordedEnd = true;
    });
}

} // namespace clscope::record
