#pragma once

#include "ui/state/workspace.h"

#include <QStatusBar>

class QLabel;
class QProgressBar;
class QPushButton;

namespace clscope::ui {

class Caption;

/// The state of the session, and the progress of whatever takes long.
class StatusLine : public QStatusBar {
public:
    explicit StatusLine(Workspace& workspace, QWidget* parent = nullptr);

    void showProgress(const QString& activity, double share, std::function<void()> cancel);
    void hideProgress();
    /// Says for a few seconds that something went well.
    void confirm(const QString& text);

private:
    void showSession();

    Workspace& m_workspace;
    QLabel* m_light;
    Caption* m_session;
    Caption* m_activity;
    QProgressBar* m_progress;
    QPushButton* m_cancelButton;
    std::function<void()> m_cancel;
};

} // namespace clscope::ui
