#include "ui/state/view.h"

#include <QEvent>

namespace clscope::ui {

View::View(Workspace& workspace, QWidget* parent) : QWidget(parent), m_workspace(workspace) {
    connect(&workspace, &Workspace::sessionLeaving, this, [this] {
        m_pending = ~Changes();
        forget();
    });
    connect(&workspace, &Workspace::changed, this, [this](Changes changes) {
        m_pending |= changes;
        if (isVisible())
            refresh(std::exchange(m_pending, {}));
    });
}

void View::showEvent(QShowEvent* event) {
    if (m_pending)
        refresh(std::exchange(m_pending, {}));
    QWidget::showEvent(event);
}

void View::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        restyle();
    QWidget::changeEvent(event);
}

} // namespace clscope::ui
