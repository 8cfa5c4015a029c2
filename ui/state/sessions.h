#pragma once

#include "ui/state/open_session.h"

#include <QTemporaryDir>
#include <QTimer>

#include <stop_token>

namespace clscope::ui {

class Workspace;

/// Opens, follows and closes the workspace's sessions. A new one takes the place of the one that is shown.
class Sessions : public QObject {
    Q_OBJECT
public:
    explicit Sessions(Workspace& workspace);
    ~Sessions() override;

    /// Reads a finished session in the background, and shows it once that has succeeded.
    void open(const QString& file);
    void cancelOpening();

    /// A fresh path for `clscope record -o`, in a private folder that goes with the workspace.
    QString newSessionPath();
    /// Shows a session as it is written; the file need not exist yet. `stop` is what the Stop button does.
    OpenSession& follow(const QString& file, SessionKind kind, std::function<void()> stop = {});
    /// Reads the rest of `file` and ends its live session, if that is still open.
    void recorderEnded(const QString& file);

    void close();
    /// Ask before open() or follow(): the user may want to keep a trace that was not saved.
    bool mayReplaceSession() const { return !m_replaceGuard || m_replaceGuard(); }
    void setReplaceGuard(std::function<bool()> guard) { m_replaceGuard = std::move(guard); }

    bool isBusy() const;

signals:
    void opening(const QString& file, double progress);
    void openingEnded(const QString& file, bool opened);
    void liveEnded(clscope::ui::OpenSession* session);

private:
    void replace(OpenSession* session);

    Workspace& m_workspace;
    OpenSession* m_session = nullptr;
    std::function<bool()> m_replaceGuard;

    std::stop_source m_opening{std::nostopstate};
    QString m_openingFile;
    std::shared_ptr<std::atomic<double>> m_progress;
    QTimer m_progressPoll;

    std::optional<QTemporaryDir> m_scratch;
    int m_pathCount = 0;
};

} // namespace clscope::ui
