#pragma once

#include "ui/state/workspace.h"

#include <QTabBar>

namespace clscope::ui {

/// A tab for each open session. It takes no room while there is only one.
class SessionTabs : public QTabBar {
    Q_OBJECT
public:
    explicit SessionTabs(Workspace& workspace, QWidget* parent = nullptr);

    /// Reads the sessions' titles and states again.
    void refresh();
    void showNeighbour(int step);
    QSize minimumSizeHint() const override { return {0, sizeHint().height()}; }

signals:
    void closeChosen(const std::vector<clscope::ui::OpenSession*>& sessions);
    void baselineChosen(clscope::ui::OpenSession* session);

protected:
    QSize tabSizeHint(int index) const override;
    void paintEvent(QPaintEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    const RunGroup* groupAt(int index) const;
    OpenSession* sessionAt(int index) const; ///< The first run of that group.
    void addSessionTab();

    Workspace& m_workspace;
    bool m_refreshing = false;
};

} // namespace clscope::ui
