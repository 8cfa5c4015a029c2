#include "ui/state/workspace.h"

#include "ui/state/sessions.h"

#include <QThreadPool>

namespace clscope::ui {

Workspace::Workspace(QObject* parent) : QObject(parent), m_sessions(std::make_unique<Sessions>(*this)) {
    // A filter must not queue behind a long analysis or export, however few cores there are.
    QThreadPool::globalInstance()->setMaxThreadCount(std::max(4, QThread::idealThreadCount()));
    connect(&m_navigation, &Navigation::changed, this, &Workspace::changed);
    connect(&m_noSession, &OpenSession::failed, this,
            [this](const QString& reason) { emit notice(findings::Severity::Error, reason); });
}

Workspace::~Workspace() = default;

bool Workspace::isBusy() const {
    return m_noSession.isBusy() || m_sessions->isBusy();
}

RunGroup& Workspace::runs() const {
    return m_sessions->groupOf(m_session);
}

Navigation::Trail Workspace::exchange(Navigation::Trail trail) {
    constexpr Changes everything = Change::Session | Change::Growth | Change::Findings | Change::Selected |
                                   Change::Cursor | Change::Range | Change::Filtered | Change::Notes;
    emit sessionLeaving();
    otherRun = {};
    disconnect(m_session, &OpenSession::changed, this, &Workspace::changed);
    m_session = trail.place.run ? trail.place.run.data() : &m_noSession;
    connect(m_session, &OpenSession::changed, this, &Workspace::changed);
    std::swap(trail, m_navigation.m_trail);
    m_navigation.m_gesture = {};
    // The page turns first, so that the one that is left does no work for this run.
    if (trail.place.page != m_navigation.page())
        emit m_navigation.pageChanged(m_navigation.page());
    emit changed(everything);
    return trail;
}

} // namespace clscope::ui
