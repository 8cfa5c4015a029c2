#include "ui/state/job.h"

#include <QCoreApplication>
#include <QElapsedTimer>
#include <QThreadPool>

namespace clscope::ui {

namespace {
constexpr int restPerMillisecondOfWork = 6;
}

Job::Job(Workspace& workspace) : m_workspace(&workspace) {
    m_turn.setSingleShot(true);
    connect(&m_turn, &QTimer::timeout, this, &Job::launch);
    connect(&workspace, &Workspace::sessionEnding, this, [this] {
        cancel();
        m_rest = {};
    });
    connect(&workspace, &Workspace::liveEnded, this, [this] {
        if (m_due)
            m_turn.start(0);
    });
}

Job::~Job() {
    cancel();
}

void Job::cancel() {
    m_stop.request_stop();
    m_turn.stop();
    m_active = false;
    if (std::exchange(m_due, false) && m_workspace)
        --m_workspace->m_dueJobs;
}

void Job::request(Task task, Pace pace) {
    cancel();
    if (pace == Pace::Now) // Nor may the growth that follows put off what the user asked for.
        m_rest = {};
    m_task = std::move(task);
    m_active = m_due = true;
    ++m_workspace->m_dueJobs;
    m_turn.start(m_workspace->isLive() ? static_cast<int>(m_rest.remainingTime()) : 0);
}

void Job::launch() {
    if (!m_workspace)
        return;
    m_due = false;
    m_stop = {};
    --m_workspace->m_dueJobs;
    ++m_workspace->m_readers;
    QThreadPool::globalInstance()->start([this, workspace = m_workspace, model = m_workspace->sharedModel(),
                                          work = std::move(m_task.work), stop = m_stop.get_token()] {
        QElapsedTimer clock;
        clock.start();
        QString failure;
        try {
            if (!stop.stop_requested())
                work(*model, stop);
        } catch (const std::exception& error) {
            failure = QString::fromUtf8(error.what());
        }
        // Destroying the job requests a stop, so `this` is only used while it exists.
        QCoreApplication* const application = QCoreApplication::instance();
        QMetaObject::invokeMethod(application, [this, workspace, stop, failure, took = clock.elapsed()] {
            if (!workspace)
                return;
            --workspace->m_readers;
            if (!stop.stop_requested())
                finish(failure, took);
        });
    });
}

void Job::finish(const QString& failure, qint64 milliseconds) {
    m_active = false;
    m_rest.setRemainingTime(milliseconds * restPerMillisecondOfWork);
    if (failure.isNull())
        std::exchange(m_task.done, {})();
    else
        emit m_workspace->notice(findings::Severity::Error, failure);
}

} // namespace clscope::ui
