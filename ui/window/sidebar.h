#pragma once

#include "ui/state/workspace.h"

#include <QWidget>

namespace clscope::ui {

/// A button for each page, with the number of findings and of errors.
class Sidebar : public QWidget {
public:
    /// One action for each of allPages().
    Sidebar(Workspace& workspace, const QList<QAction*>& pageActions, QWidget* parent = nullptr);
};

} // namespace clscope::ui
