#pragma once

#include "core/export/export.h"
#include "ui/share/save_dialog.h"
#include "ui/state/background_task.h"

class QWidget;

namespace clscope::ui {

class StatusLine;

/// Saving and exporting the session, in the background, and not losing it by accident.
class SessionFiles : public QObject {
    Q_OBJECT
public:
    SessionFiles(Workspace& workspace, StatusLine& status, QWidget& window);

    /// Empty when the user cancels.
    QString askForSession(const QString& title);
    QStringList askForFilesToOpen();
    void saveAs();
    void exportAs(const exports::FormatInfo& format);

    bool isWriting() const { return m_task && m_task->isActive(); }
    /// Offers to save what is unsaved among these, and waits for what is being written. False when they must
    /// stay.
    bool confirmLoss(std::vector<OpenSession*> sessions);

signals:
    void stateChanged();

private:
    /// Gives false when cancelled.
    using Write = std::function<bool(const model::Model&, const exports::Progress&)>;

    void askAndSave(SaveDialog::Trimming trimming);
    void save(std::vector<SaveJob> jobs);
    QString suggestedPath(const QString& ending) const;
    void write(OpenSession& session, const QString& path, Write work, std::function<void()> written);
    void endWriting();
    void waitWhile(const QString& activity, const std::function<bool()>& busy);

    Workspace& m_workspace;
    StatusLine& m_status;
    QWidget& m_window;
    std::unique_ptr<BackgroundTask> m_task; ///< It goes on when another session is shown.
    QTimer m_progressPoll;
};

} // namespace clscope::ui
