#include "ui/views/timeline/timeline_view.h"

#include "ui/views/timeline/canvas.h"
#include "ui/views/timeline/overview.h"

#include <QBoxLayout>
#include <QLabel>
#include <QShowEvent>
#include <QToolButton>

namespace clscope::ui {
using timeline::Camera;
using timeline::Canvas;

TimelineView::TimelineView(Workspace& workspace, QWidget* parent)
    : View(workspace, parent), m_camera(new Camera(this)), m_canvas(new Canvas(workspace, *m_camera)),
      m_overview(new timeline::Overview(workspace, *m_camera)) {
    auto* head = new QVBoxLayout;
    head->setContentsMargins(6, 4, 6, 6);
    head->setSpacing(3);
    head->addLayout(makeControls());
    head->addWidget(m_overview);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(head);
    layout->addWidget(m_canvas, 1);
    setFocusProxy(m_canvas);
    m_overview->setFocusPolicy(Qt::ClickFocus);
    m_overview->setFocusProxy(m_canvas);
}

QLayout* TimelineView::makeControls() {
    auto* controls = new QHBoxLayout;
    const auto button = [&](const QString& text, const QString& tooltip, auto action) {
        auto* made = new QToolButton;
        made->setObjectName(text);
        made->setText(text);
        made->setToolTip(tooltip);
        made->setAutoRaise(true);
        made->setFocusPolicy(Qt::TabFocus);
        connect(made, &QToolButton::clicked, this, [this, action](bool checked) {
            action(checked);
            m_canvas->setFocus();
        });
        controls->addWidget(made);
        return made;
    };
    button("Fit", "Show the selected time range, or the whole session (F)",
           [this](bool) { m_canvas->fit(); });
    m_zoomToSelection = button("Zoom to selection", "Fill the view with the selected call or object (Z)",
                               [this](bool) { m_canvas->zoomToSelection(); });
    m_nextMark = button("Next problem", "Select the next failure or finding (N; Shift+N for the previous)",
                        [this](bool) { m_canvas->goToMark(1); });
    QToolButton* arrows = button("Arrows", "Draw the arrows of all commands in view, when they are few",
                                 [this](bool shown) { m_canvas->setArrowsShown(shown); });
    arrows->setCheckable(true);
    arrows->setChecked(true);
    m_follow = button("Follow live", "Keep the newest calls in view (L)",
                      [this](bool following) { m_camera->setFollowing(following); });
    m_follow->setCheckable(true);
    connect(m_camera, &Camera::followingChanged, m_follow, &QToolButton::setChecked);

    auto* hint = new QLabel("W/S or Ctrl+wheel: zoom    A/D: pan    Drag: measure and filter");
    hint->setForegroundRole(QPalette::PlaceholderText);
    hint->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    hint->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    controls->addWidget(hint, 1);
    return controls;
}

void TimelineView::refresh(Changes changes) {
    m_canvas->refresh(changes);
    m_overview->update();
    m_follow->setVisible(session().isLive());
    m_zoomToSelection->setEnabled(navigation().selectedCall() || navigation().selectedObject());
    m_nextMark->setEnabled(!session().findings().empty() || !model().failedCalls.empty() ||
                           !model().failedCommands.empty());
}

void TimelineView::forget() {
    m_canvas->forget();
}

void TimelineView::showEvent(QShowEvent* event) {
    View::showEvent(event);
    // The canvas takes the focus, so that W, A, S and D work without a click first.
    if (!event->spontaneous())
        m_canvas->setFocus();
}

} // namespace clscope::ui
