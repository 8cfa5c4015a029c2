#pragma once

#include "ui/state/workspace.h"
#include "ui/trace/trace_request.h"

class QProcess;

namespace clscope::ui {

/// Runs `clscope record` and has the workspace follow it. The program ends when its session is replaced.
class Tracer : public QObject {
    Q_OBJECT
public:
    explicit Tracer(Workspace& workspace, QObject* parent = nullptr);
    ~Tracer() override;

    void start(const TraceRequest& request);
    const TraceRequest& request() const { return m_request; } ///< The latest.
    /// The session of the trace before the latest, if there was one.
    const QString& previousSession() const { return m_previous; }

signals:
    void started();
    void printed(const QString& text, bool toStandardError);

private:
    void forwardOutput(QProcess& recorder);
    void ended(QProcess& recorder, const QString& file);

    Workspace& m_workspace;
    TraceRequest m_request;
    QString m_session;
    QString m_previous;
    QString m_lastErrors;
};

} // namespace clscope::ui
