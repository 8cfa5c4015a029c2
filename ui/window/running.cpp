// Running the program, and running it again for what a page lacks.

#include "core/model/launch_numbers.h"
#include "core/query/counterparts.h"
#include "ui/state/sessions.h"
#include "ui/state/text.h"
#include "ui/trace/trace_dialog.h"
#include "ui/trace/tracer.h"
#include "ui/views/lab/lab_view.h"

#include "ui/widgets/links.h"
#include "ui/window/main_window.h"
#include "ui/window/pages.h"

#include <QDateTime>
#include <QDir>
#include <QSysInfo>

namespace clscope::ui {

namespace {

/// What the session of a request that starts now will say of it.
session::Recording recordingFor(const TraceRequest& request) {
    session::Recording recording{request};
    for (const QString& word : request.command)
        recording.command.push_back(word.toStdString());
    recording.folder = QDir(request.folder).canonicalPath().toStdString();
    recording.host = QSysInfo::machineHostName().toStdString();
    recording.startedAt = QDateTime::currentSecsSinceEpoch();
    return recording;
}

} // namespace

void MainWindow::askAndTrace(const TraceRequest& suggestion, Landing landing) {
    TraceDialog dialog(suggestion, this);
    if (dialog.exec() == QDialog::Accepted)
        trace(dialog.request(), landing);
}

// A session file may name any command, so the dialog shows it before it runs.
void MainWindow::traceAgain(const TraceRequest& request, Landing landing) {
    if (isFromElsewhere())
        askAndTrace(request, landing);
    else
        trace(request, landing);
}

void MainWindow::runInMode(RunMode mode) {
    TraceRequest request = requestOfSession();
    setRunMode(request, mode);
    traceAgain(request, Landing::SamePage);
}

void MainWindow::trace(const TraceRequest& request, Landing landing) {
    Navigation& navigation = m_workspace.navigation();
    const Navigation::Place before = navigation.place();
    const bool isSameEnvironment = isFromElsewhere() || request.variables() == requestOfSession().variables();
    const QString objection =
        isSameEnvironment ? m_workspace.runs().objectionTo(recordingFor(request)) : "its environment differs";
    if (landing != Landing::SamePage)
        rememberTrace(request);
    m_tracer->start(request, objection.isEmpty());

    // Someone who watches the comparison wants to see how the next run compares.
    const bool stays = landing == Landing::SamePage || before.page == Page::Compare;
    if (objection.isEmpty()) {
        m_workspace.sessions().join(*before.run);
        if (!stays)
            navigation.showPage(Page::Timeline);
    } else {
        navigation.startAt(stays ? before.page : Page::Timeline);
        if (landing == Landing::SamePage)
            emit m_workspace.notice(findings::Severity::Note,
                                    "This run has a tab of its own, because " + objection + '.');
    }
    m_placeToResume = stays ? std::optional(before) : std::nullopt;
    m_steered = false;
}

OpenSession& MainWindow::runningSession() const {
    OpenSession* live = m_workspace.runs().liveRun();
    return live ? *live : m_workspace.session();
}

bool MainWindow::isFromElsewhere() const {
    const OpenSession& session = m_workspace.session();
    return session.kind() == SessionKind::File ||
           (session.kind() == SessionKind::Trace && !m_tracer->hasTraced(session));
}

TraceRequest MainWindow::requestOfSession() const {
    TraceRequest request = isFromElsewhere() ? TraceRequest::of(m_workspace.model().recording)
                                             : m_tracer->requestOf(m_workspace.session());
    for (const session::Option& option : session::allOptions())
        if (option.isForOneRun())
            option.set(request, {});
    return request;
}

void MainWindow::traceEnded(const OpenSession* session) {
    if (session != &m_workspace.session() || !m_tracer->hasTraced(*session))
        return;
    const auto& captured = m_workspace.model().capturedLaunches;
    const QString wanted = qt(m_tracer->requestOf(*session).captureLaunch);
    if (const std::optional<DebugRequest> waiting = std::exchange(m_awaitsInputs, {});
        waiting && qt(waiting->launch) == wanted && !captured.empty())
        return debug(*waiting);
    if (!captured.empty())
        return takeToLab(captured.front().command, {}, false);
    if (!wanted.isEmpty())
        emit m_workspace.notice(findings::Severity::Warning,
                                "This run did not reach the launch " + wanted + ", so none was captured.");
    Navigation& navigation = m_workspace.navigation();
    if (!m_steered && !m_placeToResume)
        navigation.showPage(Page::Summary);
    else
        navigation.resume(m_steered ? Navigation::Place(navigation.place()) : *m_placeToResume);
}

void MainWindow::takeToLab(model::CommandId launch, const QStringList& devices, bool expectsOtherRun) {
    if (m_workspace.session().kind() == SessionKind::Lab)
        return m_workspace.navigation().showPage(Page::Lab);
    const model::Model& shown = m_workspace.model();
    std::vector<OpenSession*> runs = m_workspace.runs().runs;
    runs.insert(runs.begin(), &m_workspace.session());
    for (OpenSession* run : runs) {
        const model::CallId call = &run->model() == &shown
                                       ? shown[launch].call
                                       : query::counterpartOf(shown, shown[launch].call, run->model());
        const model::CommandId kept = &run->model() == &shown ? launch
                                      : call                  ? run->model().commandOf(call)
                                                              : model::CommandId();
        if (!kept || !isCaptured(run->model(), kept))
            continue;
        m_workspace.navigation().inOneStep([&] {
            m_workspace.navigation().showRun(*run);
            m_workspace.navigation().showPage(Page::Lab);
        });
        return m_pages->view<LabView>(Page::Lab).openCapturedLaunch(kept, devices, expectsOtherRun);
    }
    TraceRequest request = requestOfSession();
    setRunMode(request, RunMode::Plain);
    request.captureLaunch = nameOfLaunch(m_workspace.model(), launch);
    askAndTrace(request);
}

} // namespace clscope::ui
