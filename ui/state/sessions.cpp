#include "ui/state/sessions.h"

#include "core/model/loader.h"
#include "ui/state/workspace.h"

#include <QDir>
#include <QThreadPool>

namespace clscope::ui {

namespace {

/// Null when stopped. Throws Error.
std::shared_ptr<const model::Model> readSession(const QString& file, const std::stop_token& stop,
                                                std::atomic<double>& progress) {
    const auto loader = std::make_shared<model::Loader>(file.toStdString());
    while (loader->step()) {
        if (stop.stop_requested())
            return nullptr;
        progress = loader->progress();
    }
    loader->finish();
    return std::make_shared<const model::Model>(std::move(*loader).take());
}

} // namespace

Sessions::Sessions(Workspace& workspace) : m_workspace(workspace) {
    connect(&m_progressPoll, &QTimer::timeout, this, [this] { emit opening(m_openingFile, *m_progress); });
}

Sessions::~Sessions() {
    m_opening.request_stop();
    qDeleteAll(findChildren<OpenSession*>());
    QThreadPool::globalInstance()->waitForDone();
}

bool Sessions::isBusy() const {
    return m_progressPoll.isActive() || (m_session && m_session->isBusy());
}

void Sessions::open(const QString& file) {
    constexpr int progressMilliseconds = 100;
    cancelOpening();
    m_opening = {};
    m_openingFile = file;
    m_progress = std::make_shared<std::atomic<double>>(0);
    m_progressPoll.start(progressMilliseconds);
    QThreadPool::globalInstance()->start([this, file, stop = m_opening.get_token(), progress = m_progress] {
        std::shared_ptr<const model::Model> loaded;
        QString failure;
        try {
            loaded = readSession(file, stop, *progress);
        } catch (const std::exception& error) {
            failure = QString::fromUtf8(error.what());
        }
        QMetaObject::invokeMethod(this, [this, file, stop, loaded, failure] {
            if (stop.stop_requested())
                return;
            m_progressPoll.stop();
            if (loaded)
                replace(new OpenSession(loaded, file));
            else
                emit m_workspace.notice(findings::Severity::Error, failure);
            emit openingEnded(file, loaded != nullptr);
        });
    });
}

void Sessions::cancelOpening() {
    m_opening.request_stop();
    if (m_progressPoll.isActive()) {
        m_progressPoll.stop();
        emit openingEnded(m_openingFile, false);
    }
}

QString Sessions::newSessionPath() {
    if (!m_scratch)
        m_scratch.emplace(QDir::temp().filePath("clscope-XXXXXX"));
    return m_scratch->filePath(QString("session-%1.clscope").arg(++m_pathCount));
}

OpenSession& Sessions::follow(const QString& file, SessionKind kind, std::function<void()> stop) {
    cancelOpening();
    auto* session = new OpenSession(file, kind, std::move(stop));
    replace(session);
    return *session;
}

void Sessions::recorderEnded(const QString& file) {
    if (m_session && m_session->file() == file)
        m_session->recorderEnded();
}

void Sessions::close() {
    cancelOpening();
    replace(nullptr);
}

void Sessions::replace(OpenSession* session) {
    if (session) {
        session->setParent(this);
        connect(session, &OpenSession::liveEnded, this, [this, session] { emit liveEnded(session); });
        connect(session, &OpenSession::failed, this, [this](const QString& reason) {
            emit m_workspace.notice(findings::Severity::Error, reason);
        });
    }
    OpenSession* old = std::exchange(m_session, session);
    m_workspace.show(session, {});
    if (old) {
        old->close();
        old->deleteLater(); // Not at once, since one of its own signals may be the caller.
    }
}

} // namespace clscope::ui
