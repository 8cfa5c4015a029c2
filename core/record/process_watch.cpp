#include "core/record/process_watch.h"

#include <sys/wait.h>

#include <algorithm>

namespace clscope::record {

using session::Kind;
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
    const std::array words{static_cast<Word>(id.value_or(ownId.id))};
    m_output.add({.kind = Kind::Process, .time = time, .words = words}, command);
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
            const std::array<Word, 2> words{index, static_cast<Word>(process.resident = resident)};
            m_output.add({.kind = Kind::Resident, .time = time, .words = words});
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
        const std::array<Word, 4> words{
            entry.second, static_cast<Word>(fate),
            signalled ? static_cast<Word>(WTERMSIG(*process.waitStatus)) : 0,
            process.waitStatus && !signalled ? static_cast<Word>(WEXITSTATUS(*process.waitStatus)) + 1 : 0};
        m_output.add({.kind = Kind::ProcessEnd, .time = time, .words = words});
        return process.recordedEnd = true;
    });
}

} // namespace clscope::record
