#pragma once

#include "ui/state/workspace.h"
#include "ui/trace/trace_request.h"

class QProcess;

namespace clscope::ui {

/// Runs `clscope record` and has the workspace follow it. The program ends when its session is closed.
class Tracer : public QObject {
    Q_OBJECT
public:
    explicit Tracer(Workspace& workspace, QObject* parent = nullptr);
    ~Tracer() override;

    /// Stops a program that is still being traced, since the two would disturb each other's times.
    /// A run that `isAnotherMode` of the shown one keeps that one's number.
    void start(const TraceRequest& request, bool isAnotherMode = false);
    /// What was asked for to get this session. For one that was not traced here, the latest request.
    const TraceRequest& requestOf(const OpenSession& session) const;
    bool hasTraced(const OpenSession& session) const { return m_requests.contains(session.file()); }
    /// Whether the session's recorder is one of ours, and still runs.
    bool canPause(const OpenSession& session) const { return recorderOf(session) != nullptr; }
    /// The program goes on either way. The session says when it has taken effect: see Model::isSkipping().
    void setPaused(const OpenSession& session, bool paused);

signals:
    void printed(const clscope::ui::OpenSession* session, const QString& text, bool toStandardError);

private:
    QProcess* recorderOf(const OpenSession& session) const;
    /// Gives the end of what the recorder has written to standard error, which keeps growing.
    std::shared_ptr<const QString> forwardOutput(QProcess& recorder, const QString& file);
    void ended(QProcess& recorder, const QString& file, const QString& errors);

    Workspace& m_workspace;
    TraceRequest m_latest;
    int m_runCount = 0;
    std::map<QString, TraceRequest> m_requests; ///< By the session's file.
};

} // namespace clscope::ui
