#include "core/capture/thread_log.h"

#include "core/capture/process_state.h"
#include "core/capture/stacks/stack_table.h"

#include <sys/prctl.h>
#include <sys/stat.h>

#include <algorithm>
#include <fstream>

namespace clscope::capture {
namespace {

using session::Message;
using session::monotonicNow;

pthread_key_t threadEnd;
std::atomic<std::uint32_t> processSerial;
std::atomic<bool> processIntroduced;

std::string commandLine() {
    std::array<char, 1024> bytes{};
    const auto size = std::ifstream("/proc/self/cmdline").read(bytes.data(), bytes.size()).gcount();
    std::string text(bytes.data(), size > 0 ? size - 1 : 0);
    std::ranges::replace(text, '\0', ' ');
    return text;
}

} // namespace

void ThreadLog::startProcess() {
    processSerial = ++shared->serials;
    processState<const ThreadLog*>(); // Its fork handler must come before the one below.
    pthread_key_create(&threadEnd, [](void* log) {
        s_current = nullptr;
        delete static_cast<ThreadLog*>(log);
    });
    // A forked child is a process of its own, and must leave its parent's ring alone.
    pthread_atfork(nullptr, nullptr, [] {
        if (s_current) {
            s_current->m_slot = nullptr;
            s_current->makeRoom();
        }
        // The parent's log is never freed here. Keeping a pointer to it stops leak checkers from reporting
        // it.
        processState<const ThreadLog*>() = std::exchange(s_current, nullptr);
        pthread_setspecific(threadEnd, nullptr);
        processSerial = ++shared->serials;
        processIntroduced = false;
    });
    std::atexit([] {
        if (processIntroduced)
            current().publish(Message::Exiting);
    });
}

ThreadLog& ThreadLog::attach() {
    s_current = new ThreadLog;
    pthread_setspecific(threadEnd, s_current);
    return *s_current;
}

ThreadLog::ThreadLog()
    : m_slot(claimSlot()), m_commandToken(Word{++shared->serials} << session::tokenCountBits),
      m_stacks(new StackTable) {
    if (m_slot) {
        m_ring = shared->rings[m_slot - shared->slots.data()].data();
        m_published = &m_slot->head;
    }
    makeRoom();
    introduce();
}

ThreadLog::~ThreadLog() {
    if (m_slot)
        m_slot->state = session::SlotState::Retired;
}

void ThreadLog::introduce() {
    std::array<char, 17> name{};
    prctl(PR_GET_NAME, name.data());
    put(processSerial);
    put(static_cast<Word>(getpid()));
    struct stat pidNamespace{};
    stat("/proc/self/ns/pid", &pidNamespace);
    put(pidNamespace.st_ino);
    put(static_cast<Word>(gettid()));
    putBlob(name.data());
    putBlob(commandLine());
    publish(Message::ThreadStart);
    if (!processIntroduced.exchange(true))
        // The recorder is woken at once, so that it samples the resident size of even a short-lived process.
        shared->wakeRecorder();
}

void ThreadLog::putAnyBlob(const void* bytes, std::size_t size) {
    size = bytes ? std::min(size, session::maxBlobBytes) : 0;
    put(bytes ? size + 1 : 0);
    for (const char* rest = static_cast<const char*>(bytes); size > 0;) {
        if (m_next == m_end)
            publishFragment();
        const std::size_t piece = std::min(size, static_cast<std::size_t>(m_end - m_next) * sizeof(Word));
        m_next[session::wordsFor(piece) - 1] = 0;
        std::memcpy(m_next, rest, piece);
        m_next += session::wordsFor(piece);
        rest += piece;
        size -= piece;
    }
}

void ThreadLog::publishFragment() {
    publish(Message::Fragment);
}

void ThreadLog::reportGap(session::GapKind kind, std::string_view detail, Word count) {
    record(session::Gap{kind, count, detail});
}

void ThreadLog::reportFailure(const std::exception& failure) noexcept {
    if (!s_current) {
        ++shared->droppedCalls;
        return;
    }
    s_current->openRecord(s_current->m_record);
    const bool outOfMemory = dynamic_cast<const std::bad_alloc*>(&failure) != nullptr;
    s_current->reportGap(session::GapKind::LayerFailure,
                         outOfMemory ? "it ran out of memory" : failure.what());
}

void ThreadLog::addOverhead(std::uint64_t ticks) {
    if (m_slot)
        m_slot->overheadTicks.fetch_add(ticks, std::memory_order_relaxed);
}

void ThreadLog::makeRoom() {
    if (m_slot && waitForRoom()) {
        // A thread that has written this much is likely to go on, and is likely to be still starting up.
        constexpr std::size_t busyWords = 2048;
        if (m_head >= busyWords && !std::exchange(m_isBusy, true))
            touchRing();
        m_checkpoint = m_isBusy ? std::min(m_slot->tail + ringWords - maxRecordWords, m_head + ringWords / 4)
                                : busyWords;
        openRecord(m_ring + m_head % ringWords);
    } else {
        m_slot = nullptr;
        m_published = &m_unread;
        m_checkpoint = 0;
        m_scratch.resize(maxRecordWords);
        openRecord(m_scratch.data());
    }
}

/// In a virtual machine, the first use of the ring's pages can slow a hundred iterations of a loop by half.
void ThreadLog::touchRing() {
    constexpr std::size_t wordsOfPage = 4096 / sizeof(Word), mostThreads = 4;
    static std::atomic<std::size_t> threads = 0;
    if (++threads <= mostThreads)
        for (std::size_t word = m_head; word < ringWords; word += wordsOfPage)
            m_ring[word] = 0;
}

bool ThreadLog::waitForRoom() {
    const auto unread = [this] { return m_head - m_slot->tail; };
    if (unread() >= ringWords / 8)
        shared->wakeRecorder();
    if (unread() < ringWords - 2 * maxRecordWords)
        return true;
    const Nanoseconds start = monotonicNow();
    while (unread() > ringWords * 3 / 4) {
        if (!recorderAlive())
            return false;
        usleep(50);
    }
    m_waited += monotonicNow() - start;
    return true;
}

} // namespace clscope::capture
