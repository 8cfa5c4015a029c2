#include "core/capture/instrument/workers.h"

#include "core/capture/process_state.h"
#include "core/capture/thread_log.h"
#include "core/capture/watcher.h"

#include <condition_variable>
#include <deque>
#include <thread>
#include <unistd.h>

namespace clscope::capture {
namespace {

thread_local bool onWorker = false;

void pauseWorkers();

class Workers {
public:
    void add(const std::shared_ptr<Job>& job, Urgency urgency) {
        const std::lock_guard lock(m_mutex);
        m_waiting.insert(urgency == Urgency::Soon ? m_waiting.begin() : m_waiting.end(), job);
        const unsigned most = std::clamp(std::thread::hardware_concurrency(), 2U, 9U) - 1;
        if (m_running + m_waiting.size() > m_threads && m_threads < most &&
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
        for (std::unique_lock lock(m_mutex);; lock.lock()) {
            --m_running;
            m_changed.notify_all();
            m_changed.wait(lock, [this] { return m_pauses == 0 && !m_waiting.empty(); });
            const std::weak_ptr<Job> next = m_waiting.front();
            m_waiting.pop_front();
            ++m_running;
            lock.unlock();
            if (const std::shared_ptr<Job> job = next.lock())
                job->finish();
            // For an exit from another thread: get ahead of the handlers that the first builds added.
            if (++m_finished <= 64)
                std::atexit(pauseWorkers);
        }
    }

    std::mutex m_mutex;
    std::condition_variable m_changed;
    std::deque<std::weak_ptr<Job>> m_waiting;
    unsigned m_threads = 0;
    unsigned m_running = 0;
    unsigned m_pauses = 0;
    std::atomic<std::uint64_t> m_finished = 0;
};

void pauseWorkers() {
    processState<Workers>().pause();
}

/// A driver's compiler adds exit handlers while it builds. They run before any that the layer added earlier,
/// and destroy what a build in progress uses. Only the exiting thread's own destructors run sooner. Those of
/// the first thread run at no other time.
struct PauseBeforeExitHandlers {
    ~PauseBeforeExitHandlers() {
        if (gettid() == getpid())
            pauseWorkers();
    }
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
    // A forked child gets new workers, and needs no handler.
    [[maybe_unused]] static const int registered =
        std::atexit(pauseWorkers) +
        pthread_atfork(pauseWorkers, [] { processState<Workers>().resume(); }, nullptr);
    [[maybe_unused]] thread_local const PauseBeforeExitHandlers pause;
    processState<Workers>().add(job, urgency);
}

} // namespace clscope::capture
