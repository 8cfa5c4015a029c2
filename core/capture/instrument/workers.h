#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>

/// The threads on which the layer builds twins and judges logs, so that the program's own need not.
///
/// They rest while the program forks, and from its exit on. A job that nobody holds any more is dropped.
namespace clscope::capture {

class Job {
public:
    explicit Job(std::function<void()> work) : m_work(std::move(work)) {}

    /// Does the work on this thread, unless another has begun it. Then it waits for that.
    void finish();
    bool isDone() const { return m_isDone; }

private:
    std::mutex m_mutex;
    std::function<void()> m_work;
    std::atomic<bool> m_isDone = false;
};

enum class Urgency : std::uint8_t { Soon, Ahead };

/// Leaves a job to the threads. Without any, it is done by whoever calls finish().
void startJob(const std::shared_ptr<Job>& job, Urgency urgency);

} // namespace clscope::capture
