#include "ui/trace/tracer.h"

#include "core/base/installation.h"
#include "ui/state/sessions.h"
#include "ui/state/text.h"

#include <QFile>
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

void Tracer::start(const TraceRequest& request) {
    if (QFile::exists(m_session)) {
        if (!m_previous.isEmpty())
            QFile::remove(m_previous);
        m_previous = m_session;
    }
    m_request = request;
    m_session = m_workspace.sessions().newSessionPath();
    m_lastErrors.clear();

    auto* recorder = new QProcess(this);
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("PYTHONUNBUFFERED", "1"); // Its output goes to a pipe, and should still be seen live.
    for (const QString& entry : request.environment)
        environment.insert(entry.section('=', 0, 0), entry.section('=', 1));
    recorder->setProcessEnvironment(environment);
    recorder->setWorkingDirectory(request.folder);
    recorder->setStandardInputFile(QProcess::nullDevice());
    // No destructor runs if the app crashes, is killed or loses its display.
    recorder->setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGTERM); });

    const OpenSession& session =
        m_workspace.sessions().follow(m_session, SessionKind::Trace, [recorder = QPointer(recorder)] {
            if (recorder)
                recorder->terminate();
        });
    connect(&session, &OpenSession::closing, recorder, [recorder] {
        recorder->closeReadChannel(QProcess::StandardOutput);
        recorder->closeReadChannel(QProcess::StandardError);
        recorder->terminate();
    });
    forwardOutput(*recorder);
    connect(
        recorder, &QProcess::stateChanged, this,
        [this, recorder, file = m_session](QProcess::ProcessState state) {
            if (state == QProcess::NotRunning)
                ended(*recorder, file);
        },
        Qt::QueuedConnection);
    emit started();
    recorder->start(qt(installation::commandLine().string()),
                    QStringList{"record", "-o", m_session, "--quiet"} + request.recordArguments());
}

void Tracer::forwardOutput(QProcess& recorder) {
    constexpr int errorsKept = 1000;
    const auto decoders = std::make_shared<std::array<QStringDecoder, 2>>(
        std::array{QStringDecoder(QStringDecoder::Utf8), QStringDecoder(QStringDecoder::Utf8)});
    connect(&recorder, &QProcess::channelReadyRead, this, [this, &recorder, decoders](int channel) {
        recorder.setCurrentReadChannel(channel);
        const QString text = (*decoders)[channel].decode(recorder.readAll());
        if (channel == QProcess::StandardError)
            m_lastErrors = (m_lastErrors + text).right(errorsKept);
        emit printed(text, channel == QProcess::StandardError);
    });
}

void Tracer::ended(QProcess& recorder, const QString& file) {
    recorder.deleteLater();
    if (m_workspace.session().file() != file)
        return;
    if (QFile::exists(file))
        return m_workspace.sessions().recorderEnded(file);
    const QString cause =
        m_lastErrors.isEmpty() ? recorder.errorString() : m_lastErrors.trimmed().remove("clscope: ");
    m_workspace.sessions().close();
    emit m_workspace.notice(findings::Severity::Error, "The trace could not start: " + cause);
}

} // namespace clscope::ui
