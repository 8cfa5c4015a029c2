#include "core/record/strays.h"

#include "core/record/process_status.h"
#include "core/session/notes.h"
#include "core/session/shared_memory.h"

#include <fmt/core.h>

#include <algorithm>

namespace clscope::record {
namespace {

constexpr Nanoseconds longestWait = 5'000'000'000, waitForHelpers = 300'000'000;

Nanoseconds threadTime() {
    timespec used{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return used.tv_sec * 1'000'000'000 + used.tv_nsec;
}

bool hasLoader(pid_t process) {
    return std::ranges::any_of(mappedFiles(process), [](const std::filesystem::path& file) {
        return file.filename().string().starts_with("libOpenCL");
    });
}

} // namespace

void Strays::look(Nanoseconds time) {
    for (const std::string& reason : m_door.answer())
        addGap(session::GapKind::ProcessNotRecorded, reason, time);
    if (time < m_nextLook)
        return;
    // Reading /proc takes long on a busy machine, and gets a fiftieth of the recorder's time.
    const Nanoseconds start = threadTime();
    lookAtDescendants(time);
    m_nextLook = time + std::max<Nanoseconds>(50'000'000, 50 * (threadTime() - start));
}

void Strays::lookAtDescendants(Nanoseconds time) {
    const std::vector<pid_t> descendants = m_program.descendants();
    if (!m_recorded.anySeen())
        m_sighting.look(descendants);
    for (const pid_t process : descendants) {
        if (m_recorded.isRunning(process) || m_reported.contains(process) ||
            m_withOwnLoaders.contains(process) || !hasLoadedDriver(process))
            continue;
        if (!lacksVariable(process, session::memoryVariable)) {
            m_withOwnLoaders[process] = adviceOnOwnLoader(process);
            continue;
        }
        if (!hasLoadedDriver(process)) // It has become another program meanwhile.
            continue;
        m_reported.insert(process);
        addGap(session::GapKind::ProcessNotRecorded,
               fmt::format(
                   "{} uses OpenCL, but was started with a cleared environment (sudo, env -i, a container). "
                   "Run clscope inside that, or pass on OPENCL_LAYERS and the CLSCOPE_ variables.",
                   nameOf(process)),
               time);
    }
}

bool Strays::worthWaitingFor(Nanoseconds time) {
    std::vector<pid_t> left = m_program.descendants();
    std::erase_if(left,
                  [&](pid_t process) { return !statusOf(process).running || m_reported.contains(process); });
    if (left.empty() || m_program.wasStopped())
        return false;
    if (!m_waitingSince)
        m_waitingSince = time;
    // Once something has been recorded, a helper such as ssh-agent must not hold up every run.
    const bool areHelpers = m_recorded.anySeen() && std::ranges::none_of(left, hasLoader);
    if (time - *m_waitingSince < (areHelpers ? waitForHelpers : longestWait))
        return true;
    for (const pid_t process : left)
        addGap(session::GapKind::ProcessLeftRunning, m_leftRunning = nameOf(process), time);
    return false;
}

void Strays::finish(Nanoseconds time) {
    for (const auto& [process, advice] : m_withOwnLoaders)
        if (!advice.empty() && !m_recorded.wasSeen(process))
            addGap(session::GapKind::ProcessNotRecorded, advice, time);
}

std::string Strays::explainSilence() const {
    for (const auto& [process, advice] : m_withOwnLoaders)
        if (!advice.empty())
            return advice;
    if (m_leftRunning.empty())
        return m_sighting.explainSilence();
    return fmt::format(
        "The program ended and left {} running, which made no call in the next 5 seconds. Run it in "
        "the foreground.",
        m_leftRunning);
}

void Strays::addGap(session::GapKind kind, std::string_view detail, Nanoseconds time) {
    addNote(m_output, time, session::Gap{kind, 1, detail});
}

} // namespace clscope::record
