#pragma once

#include "ui/state/workspace.h"

#include <QDeadlineTimer>
#include <QPointer>
#include <QTimer>

#include <stop_token>

namespace clscope::ui {

/// One piece of background work on a session's model, of which only the latest request counts.
///
///     m_task.start([range](const Model& model, std::stop_token) { return kernelStatistics(model, range); },
///                 [this](std::vector<KernelStatistics> rows) { show(rows); });
///
/// `work` runs on a worker thread, so it captures values and never `this`. `done` runs on the GUI thread,
/// unless a newer request, another session or the task's destruction came first. What `work` throws becomes a
/// banner.
class BackgroundTask : public QObject {
public:
    enum class Pace : std::uint8_t {
        Now,    ///< The user asked.
        Relaxed ///< The session grew. It can't grow while a task runs, so rest in proportion to the last run.
    };

    /// Works on whichever session the workspace shows, and is cancelled when it shows another.
    explicit BackgroundTask(Workspace& workspace);
    /// Works on this session, whether it is shown or not.
    explicit BackgroundTask(OpenSession& session);
    ~BackgroundTask() override;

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
    struct Request {
        std::function<void(const model::Model&, const std::stop_token&)> work;
        std::function<void()> done;
    };

    void attachTo(OpenSession& session);
    void request(Request request, Pace pace);
    void launch();
    void finish(const QString& failure, qint64 milliseconds);

    QPointer<Workspace> m_workspace;
    QPointer<OpenSession> m_session;
    Request m_request;
    std::stop_source m_stop;
    QTimer m_turn;
    QDeadlineTimer m_rest;
    bool m_due = false;
    bool m_active = false;
};

/// Relaxed when all that happened is that the session grew.
inline BackgroundTask::Pace paceFor(Changes changes) {
    return changes.testAnyFlags(Change::Session | Change::Range | Change::Filtered)
               ? BackgroundTask::Pace::Now
               : BackgroundTask::Pace::Relaxed;
}

} // namespace clscope::ui
