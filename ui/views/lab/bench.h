#pragma once

#include "core/lab/tuning/sweep.h"

#include <QObject>
#include <QThreadPool>

namespace clscope::ui {

/// The lab's Runner on a thread of its own. Tasks run in turn; signals and `done` come on the GUI thread.
class Bench : public QObject {
    Q_OBJECT
public:
    using Work = std::function<lab::RunResult(lab::Runner&)>;
    using Done = std::function<void(const lab::RunResult&)>;
    /// The editor's builds have an untraced worker of their own, so that half-typed code leaves no findings.
    enum class Asker : std::uint8_t { User, Editor };

    Bench();
    ~Bench() override;

    /// What `work` throws becomes the result's failure.
    void start(Work work, Done done, Asker asker = Asker::User);
    /// Goes on from the earlier results, or starts anew if they leave nothing to do.
    void sweep(const lab::Experiment& experiment, const lab::SweepResult& earlier, Done done);
    /// Ends the task in progress with its worker, and drops those that wait.
    void stop();
    /// Stops, and ends the worker in good order if it was idle. Nothing more is heard of earlier tasks.
    void reset();

    bool isBusy() const { return m_userJobs > 0; }
    bool isIdle() const { return m_jobs == 0; }
    const QString& session() const { return m_session; } ///< Of the worker; empty while there is none.

signals:
    void busyChanged();
    void sessionStarted();
    void sessionEnded(const QString& file);
    void noticed(const QString& text);
    void printed(const QString& text);
    void stepDone(const clscope::lab::StepResult& step, const clscope::lab::MemoryStatus& memory);
    void sweepProgressed(const clscope::lab::SweepResult& sweep);

private:
    lab::Listener listener();
    void post(std::function<void()> action);
    void postUnlessReset(std::function<void()> action);

    lab::Runner m_runner;
    lab::Runner m_editorRunner{{}, lab::Tracing::Off};
    std::atomic<int> m_stops = 0;
    int m_resets = 0;
    int m_resetsAtJobStart = 0; ///< Of the runner's thread.
    int m_jobs = 0;
    int m_userJobs = 0;
    QString m_session;
    QThreadPool m_thread;
};

} // namespace clscope::ui
