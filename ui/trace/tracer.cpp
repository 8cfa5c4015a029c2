#include "ui/trace/tracer.h"

#include "core/base/installation.h"
#include "ui/state/sessions.h"
#include "ui/state/text.h"

#include <QFile>
#include <QFileInfo>
#include <QPointer>
#include <QProcess>
#include <QStringDecoder>

#include <sys/prctl.h>

#include <csignal>

namespace clscope::ui {

Tracer::Tracer(Workspace& workspace, QObject* parent) : QObject(parent), m_workspace(workspace) {}

/// Killing a recorder would leave its program running, untraced and unseen.
Tracer::~Tracer() {
    constexpr int graceMilliseconds = 5000;
    for (QProcess* recorder : findChildren<QProcess*>()) {
        recorder->disconnect();
        recorder->terminate();
        recorder->waitForFinished(graceMilliseconds);
    }
}

void Tracer::start(const TraceRequest& request, bool isAnotherMode) {
    Sessions& sessions = m_workspace.sessions();
    for (OpenSession* earlier : sessions.all())
        if (earlier->kind() == SessionKind::Trace)
            earlier->stop();
    const QString file = sessions.newSessionPath();
    m_latest = m_requests[file] = request;

    auto* recorder = new QProcess(this);
    recorder->setObjectName(file);
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("PYTHONUNBUFFERED", "1"); // Its output goes to a pipe, and should still be seen live.
    for (const QString& entry : request.variables())
        environment.insert(entry.section('=', 0, 0), entry.section('=', 1));
    recorder->setProcessEnvironment(environment);
    recorder->setWorkingDirectory(request.folder);
    recorder->setStandardInputFile(QProcess::nullDevice());
    // No destructor runs if the app crashes, is killed or loses its display.
    recorder->setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGTERM); });

    const auto stop = [recorder = QPointer(recorder)] {
        if (recorder)
            recorder->terminate();
    };
    const QString name = isAnotherMode ? m_workspace.runs().runs.front()->title().section(" · ", 0, 0)
                                       : QFileInfo(request.command.value(0)).fileName() + ", run " +
                                             QString::number(++m_runCount);
    const QString detail = isAnotherMode ? titleOfRun(request) : request.prefix.join(' ');
    const QString title = detail.isEmpty() ? name : name + " · " + detail;
    const OpenSession& session = sessions.follow(file, SessionKind::Trace, stop, title);
    connect(&session, &OpenSession::closing, recorder, [recorder] {
        recorder->closeReadChannel(QProcess::StandardOutput);
        recorder->closeReadChannel(QProcess::StandardError);
        recorder->terminate();
    });
    const std::shared_ptr<const QString> errors = forwardOutput(*recorder, file);
    connect(
        recorder, &QProcess::stateChanged, this,
        [this, recorder, file, errors](QProcess::ProcessState state) {
            if (state == QProcess::NotRunning)
                ended(*recorder, file, *errors);
        },
        Qt::QueuedConnection);

    recorder->start(qt(installation::commandLine().string()),
                    QStringList{"record", "-o", file, "--quiet"} + request.recordArguments());
}

const TraceRequest& Tracer::requestOf(const OpenSession& session) const {
    const auto found = m_requests.find(session.file());
    return found == m_requests.end() ? m_latest : found->second;
}

/// Until a recorder has begun its session, the signals would end it.
QProcess* Tracer::recorderOf(const OpenSession& session) const {
    const bool hasBegun = session.isLive() && !session.model().recording.command.empty();
    auto* recorder = hasBegun ? findChild<QProcess*>(session.file()) : nullptr;
    return recorder && recorder->processId() > 0 ? recorder : nullptr;
}

void Tracer::setPaused(const OpenSession& session, bool paused) {
    if (const QProcess* recorder = recorderOf(session))
        kill(static_cast<pid_t>(recorder->processId()), paused ? SIGUSR1 : SIGUSR2);
}

std::shared_ptr<const QString> Tracer::forwardOutput(QProcess& recorder, const QString& file) {
    constexpr int errorsKept = 1000;
    auto errors = std::make_shared<QString>();
    const auto decoders = std::make_shared<std::array<QStringDecoder, 2>>(
        std::array{QStringDecoder(QStringDecoder::Utf8), QStringDecoder(QStringDecoder::Utf8)});
    connect(&recorder, &QProcess::channelReadyRead, this,
            [this, &recorder, decoders, file, errors](int channel) {
                recorder.setCurrentReadChannel(channel);
                const QByteArray bytes = recorder.readAll();
                const QString text = (*decoders)[channel].decode(bytes);
                if (channel == QProcess::StandardError)
                    *errors = (*errors + text).right(errorsKept);
                if (OpenSession* session = m_workspace.sessions().find(file)) {
                    emit printed(session, text, channel == QProcess::StandardError);
                    session->addOutput(std::string_view(bytes.data(), bytes.size()),
                                       channel == QProcess::StandardError);
                }
            });
    return errors;
}

void Tracer::ended(QProcess& recorder, const QString& file, const QString& errors) {
    recorder.deleteLater();
    OpenSession* session = m_workspace.sessions().find(file);
    if (!session)
        return;
    if (QFile::exists(file))
        return session->recorderEnded();
    const QString cause = errors.isEmpty() ? recorder.errorString() : errors.trimmed().remove("clscope: ");
    m_workspace.sessions().close(*session);
    emit m_workspace.notice(findings::Severity::Error, "The trace could not start: " + cause);
}

} // namespace clscope::ui
