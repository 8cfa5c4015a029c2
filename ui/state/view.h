#pragma once

#include "ui/state/workspace.h"

#include <QWidget>

namespace clscope::ui {

/// A widget that shows the workspace, and does no work while it is hidden.
class View : public QWidget {
public:
    explicit View(Workspace& workspace, QWidget* parent = nullptr);

protected:
    Workspace& workspace() const { return m_workspace; }
    OpenSession& session() const { return m_workspace.session(); }
    Navigation& navigation() const { return m_workspace.navigation(); }
    const model::Model& model() const { return m_workspace.model(); }

    /// Called while the view is visible, and just before it is shown, with all that changed since the last
    /// call. The first call has every change set.
    virtual void refresh(Changes changes) = 0;
    /// Called before another session is shown, on a hidden view too: drop every id.
    virtual void forget() {}
    /// Called when the window turns light or dark.
    virtual void restyle() { update(); }

    void showEvent(QShowEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    Workspace& m_workspace;
    Changes m_pending = ~Changes();
};

} // namespace clscope::ui
