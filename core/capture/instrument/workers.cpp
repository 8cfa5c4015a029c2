#include "core/capture/instrument/workers.h"

#include "core/capture/process_state.h"
#include "core/capture/thread_log.h"
#include "core/capture/watcher.h"

#include <condition_variable>
#include <deque>
#include <thread>

namespace clscope::capture {
namespace {

/// Drivers do much of a build under one lock, so more builds at a time would hold up those that are waited for.
constexpr std::size_t mostAhead = 2;

thread_local bool onWorker = false;

class Workers {
public:
    void add(const std::shared_ptr<Job>& job, Urgency urgency) {
        const std::lock_guard lock(m_mutex);
        (urgency == Urgency::Soon ? m_soon : m_ahead).push_back(job);
        const unsigned most = std::clamp(std::thread::hardware_concurrency(), 2U, 9U) - 1;
        if (m_running + m_soon.size() + std::min(m_ahead.size(), mostAhead) > m_threads && m_threads < most &&
            startOwnThread([this] { work(); })) {
            ++m_threads;
            ++m_running; // Starting up takes the allocator's locks, as a job does.
        }
        m_changed.notify_all();
    }

    /// A job may be in a driver that waits for this very thread, so the wait for it has an end.
    void pause() {
        std::unique_lock lock(m_mutex);
        ++m_pauses;
        m_changed.wait_until(lock, std::chrono::system_clock::now() + std::chrono::seconds(60),
                             [this] { return m_running == unsigned{onWorker}; });
    }

    void resume() {
        const std::lock_guard lock(m_mutex);
        --m_pauses;
        m_changed.notify_all();
    }

private:
    [[noreturn]] void work() {
        onWorker = true;
        bool isAhead = false;
        for (std::unique_lock lock(m_mutex);; lock.lock()) {
            m_runningAhead -= isAhead;
            --m_running;
            m_changed.notify_all();
            m_changed.wait(lock, [this] {
                return m_pauses == 0 && (!m_soon.empty() || (!m_ahead.empty() && m_runningAhead < mostAhead));
            });
            isAhead = m_soon.empty();
            auto& waiting = isAhead ? m_ahead : m_soon;
            const std::weak_ptr<Job> next = waiting.front();
            waiting.pop_front();
            ++m_running;
            m_runningAhead += isAhead;
            lock.unlock();
            if (const std::shared_ptr<Job> job = next.lock())
                job->finish();
        }
    }

    std::mutex m_mutex;
    std::condition_variable m_changed;
    std::deque<std::weak_ptr<Job>> m_soon, m_ahead;
    std::size_t m_runningAhead = 0;
    unsigned m_threads = 0;
    unsigned m_running = 0;
    unsigned m_pauses = 0;
};

} // namespace

void Job::finish() {
    const std::lock_guard lock(m_mutex);
    try {
        if (const std::function<void()> work = std::exchange(m_work, {}))
            work();
    } catch (const std::exception& failure) {
        ThreadLog::reportFailure(failure);
    }
    m_isDone = true;
}

void startJob(const std::shared_ptr<Job>& job, Urgency urgency) {
    // The driver has set up its own exit handlers by now, so this one runs before them. A forked child gets
    // new workers, and needs no handler.
    static constexpr auto pause = [] { processState<Workers>().pause(); };
    [[maybe_unused]] static const int registered =
        std::atexit(pause) + pthread_atfork(pause, [] { processState<Workers>().resume(); }, nullptr);
    processState<Workers>().add(job, urgency);
}

} // namespace clscope::capture
