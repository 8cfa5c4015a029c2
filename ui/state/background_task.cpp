#include "ui/state/background_task.h"

#include <QCoreApplication>
#include <QElapsedTimer>
#include <QThreadPool>

namespace clscope::ui {

namespace {
constexpr int restPerMillisecondOfWork = 6;
}

BackgroundTask::BackgroundTask(OpenSession& session) {
    m_turn.setSingleShot(true);
    connect(&m_turn, &QTimer::timeout, this, &BackgroundTask::launch);
    attachTo(session);
}

BackgroundTask::BackgroundTask(Workspace& workspace) : BackgroundTask(workspace.session()) {
    m_workspace = &workspace;
    connect(&workspace, &Workspace::sessionLeaving, this, &BackgroundTask::cancel);
}

BackgroundTask::~BackgroundTask() {
    cancel();
}

void BackgroundTask::attachTo(OpenSession& session) {
    if (m_session)
        m_session->disconnect(this);
    m_session = &session;
    m_rest = {};
    connect(&session, &OpenSession::closing, this, &BackgroundTask::cancel);
    connect(&session, &OpenSession::liveEnded, this, [this] {
        if (m_due)
            m_turn.start(0);
    });
}

void BackgroundTask::cancel() {
    m_stop.request_stop();
    m_turn.stop();
    m_active = false;
    if (std::exchange(m_due, false) && m_session)
        --m_session->m_dueTasks;
}

void BackgroundTask::request(Request request, Pace pace) {
    cancel();
    if (m_workspace && m_session != &m_workspace->session())
        attachTo(m_workspace->session());
    // The pause is dropped, so that a relaxed request right after this one cannot delay the user's.
    if (pace == Pace::Now)
        m_rest = {};
    m_request = std::move(request);
    m_active = m_due = true;
    ++m_session->m_dueTasks;
    m_turn.start(m_session->isLive() ? static_cast<int>(m_rest.remainingTime()) : 0);
}

void BackgroundTask::launch() {
    if (!m_session)
        return;
    m_due = false;
    m_stop = {};
    --m_session->m_dueTasks;
    ++m_session->m_runningTasks;
    QThreadPool::globalInstance()->start([this, session = m_session, model = m_session->sharedModel(),
                                          work = std::move(m_request.work), stop = m_stop.get_token()] {
        QElapsedTimer clock;
        clock.start();
        QString failure;
        try {
            if (!stop.stop_requested())
                work(*model, stop);
        } catch (const std::exception& error) {
            failure = QString::fromUtf8(error.what());
        }
        // Destroying the task requests a stop, so `this` is only used while it exists.
        QCoreApplication* const application = QCoreApplication::instance();
        QMetaObject::invokeMethod(application, [this, session, stop, failure, took = clock.elapsed()] {
            if (!session)
                return;
            --session->m_runningTasks;
            if (!stop.stop_requested())
                finish(failure, took);
        });
    });
}

void BackgroundTask::finish(const QString& failure, qint64 milliseconds) {
    m_active = false;
    m_rest.setRemainingTime(milliseconds * restPerMillisecondOfWork);
    if (failure.isNull())
        std::exchange(m_request.done, {})();
    else
        emit m_session->failed(failure);
}

} // namespace clscope::ui
