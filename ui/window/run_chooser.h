#pragma once

#include "ui/state/workspace.h"

#include <QWidget>

class QToolButton;

namespace clscope::ui {

/// A button for each run of the group that is shown. It says which run the page shows, and picks another.
class RunChooser : public QWidget {
public:
    explicit RunChooser(Workspace& workspace);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void refresh();
    void choose(std::size_t index);

    Workspace& m_workspace;
    std::vector<QToolButton*> m_buttons;
};

} // namespace clscope::ui
