#pragma once

#include "ui/state/workspace.h"

#include <QDeadlineTimer>
#include <QPointer>
#include <QTimer>

#include <stop_token>

namespace clscope::ui {

/// One piece of background work on the workspace's model, of which only the latest request counts.
///
///     m_job.start([range](const Model& model, std::stop_token) { return kernelStatistics(model, range); },
///                 [this](std::vector<KernelStatistics> rows) { show(rows); });
///
/// `work` runs on a worker thread, so it captures values and never `this`. `done` runs on the GUI thread,
/// unless a newer request, another session or the job's destruction came first. What `work` throws becomes a
/// banner.
class Job : public QObject {
public:
    enum class Pace : std::uint8_t {
        Now,    ///< The user asked.
        Relaxed ///< The session grew. It can't grow while a job runs, so rest in proportion to the last run.
    };

    explicit Job(Workspace& workspace);
    ~Job() override;

    template <typename Work, typename Done>
    void start(Work work, Done done, Pace pace = Pace::Now) {
        using Result = std::invoke_result_t<Work, const model::Model&, std::stop_token>;
        auto result = std::make_shared<std::optional<Result>>();
        request({[work = std::move(work), result](const model::Model& model, const std::stop_token& stop) {
                     result->emplace(work(model, stop));
                 },
                 [done = std::move(done), result] { done(std::move(**result)); }},
                pace);
    }

    void cancel();
    bool isActive() const { return m_active; }

private:
    struct Task {
        std::function<void(const model::Model&, const std::stop_token&)> work;
        std::function<void()> done;
    };

    void request(Task task, Pace pace);
    void launch();
    void finish(const QString& failure, qint64 milliseconds);

    QPointer<Workspace> m_workspace;
    Task m_task;
    std::stop_source m_stop;
    QTimer m_turn;
    QDeadlineTimer m_rest;
    bool m_due = false;
    bool m_active = false;
};

/// Relaxed when all that happened is that the session grew.
inline Job::Pace paceFor(Changes changes) {
    return changes.testAnyFlags(Change::Session | Change::Range | Change::Filtered) ? Job::Pace::Now
                                                                                    : Job::Pace::Relaxed;
}

} // namespace clscope::ui
