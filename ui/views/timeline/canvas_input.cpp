#include "ui/views/timeline/canvas.h"

#include "ui/widgets/links.h"

#include <QMenu>
#include <QMouseEvent>
#include <QScrollBar>
#include <QToolTip>

namespace clscope::ui::timeline {
using namespace model;

namespace {

std::optional<Camera::Motion> motionOf(const QKeyEvent& event) {
    switch (event.key()) {
    case Qt::Key_W:
    case Qt::Key_Plus:
    case Qt::Key_Equal: return Camera::Motion::ZoomIn;
    case Qt::Key_S:
    case Qt::Key_Minus: return Camera::Motion::ZoomOut;
    case Qt::Key_A: return Camera::Motion::Left;
    case Qt::Key_D: return Camera::Motion::Right;
    default: return std::nullopt;
    }
}

double shareOfWidth(const Viewport& viewport, double x) {
    return std::clamp((x - viewport.left) / viewport.width, 0.0, 1.0);
}

} // namespace

Hit Canvas::hitAt(QPointF position) {
    return hitTest(stage(), scene(), position);
}

Nanoseconds Canvas::timeAt(QPointF position) const {
    const Viewport viewport = timeViewport();
    const double x = std::clamp<double>(position.x(), viewport.left, viewport.right());
    return std::clamp<Nanoseconds>(viewport.timeAt(x), 0, m_workspace.model().end);
}

void Canvas::hover(const Item& item) {
    if (std::exchange(m_hovered, item) != item)
        invalidate();
}

bool Canvas::viewportEvent(QEvent* event) {
    if (event->type() == QEvent::Leave) {
        hover({});
        m_camera.setAnchor(0.5);
    }
    return QAbstractScrollArea::viewportEvent(event);
}

void Canvas::focusOutEvent(QFocusEvent* event) {
    m_camera.releaseAll();
    QAbstractScrollArea::focusOutEvent(event);
}

void Canvas::keyPressEvent(QKeyEvent* event) {
    if (event->modifiers() & (Qt::ControlModifier | Qt::AltModifier))
        return event->ignore();
    if (const std::optional<Camera::Motion> motion = motionOf(*event)) {
        hover({});
        if (!event->isAutoRepeat())
            m_camera.hold(*motion);
        return;
    }
    switch (event->key()) {
    case Qt::Key_F: return fit();
    case Qt::Key_Z: return zoomToSelection();
    case Qt::Key_N: return goToMark(event->modifiers() & Qt::ShiftModifier ? -1 : 1);
    case Qt::Key_L: return m_camera.setFollowing(m_workspace.session().isLive() && !m_camera.isFollowing());
    case Qt::Key_Left: return selectNeighbour(-1);
    case Qt::Key_Right: return selectNeighbour(1);
    case Qt::Key_Escape:
        m_gesture.reset();
        if (std::exchange(m_dragged, std::nullopt))
            return invalidate();
        if (m_workspace.navigation().range() != TimeRange())
            return m_workspace.navigation().setRange({});
        return m_workspace.navigation().select({});
    default: return QAbstractScrollArea::keyPressEvent(event);
    }
}

void Canvas::keyReleaseEvent(QKeyEvent* event) {
    if (const std::optional<Camera::Motion> motion = motionOf(*event); motion && !event->isAutoRepeat())
        m_camera.release(*motion);
}

void Canvas::wheelEvent(QWheelEvent* event) {
    const QPointF notches = QPointF(event->angleDelta()) / 120;
    QToolTip::hideText();
    hover({});
    if (event->modifiers() & Qt::ControlModifier)
        m_camera.zoom(std::pow(0.7, notches.y()), shareOfWidth(timeViewport(), event->position().x()));
    else if (event->modifiers() & Qt::ShiftModifier || std::abs(notches.x()) > std::abs(notches.y()))
        m_camera.pan(-0.1 * (notches.x() + notches.y()));
    else
        QAbstractScrollArea::wheelEvent(event);
}

void Canvas::mousePressEvent(QMouseEvent* event) {
    const bool pans = event->button() == Qt::MiddleButton || event->modifiers() & Qt::ShiftModifier;
    if (event->button() != Qt::RightButton && !m_layout.rows().empty())
        m_gesture = {event->position(), timeAt(event->position()), pans};
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
    constexpr double slack = 4;
    const QPointF position = event->position();
    m_camera.setAnchor(shareOfWidth(timeViewport(), position.x()));
    if (!m_gesture) {
        const Hit hit = hitAt(position);
        hover(hit.item);
        viewport()->setCursor(hit.toggle || hit.selection != Selection() ? Qt::PointingHandCursor
                                                                         : Qt::ArrowCursor);
        return QToolTip::showText(event->globalPosition().toPoint() + QPoint(8, 8), hit.tooltip, viewport());
    }

    const QPointF way = position - m_gesture->position;
    m_gesture->moved |= m_gesture->pans || std::abs(way.x()) > slack;
    if (!m_gesture->moved)
        return;
    m_hovered = {};
    viewport()->setCursor(m_gesture->pans ? Qt::ClosedHandCursor : Qt::SplitHCursor);
    if (m_gesture->pans) {
        m_gesture->position = position;
        m_camera.pan(-way.x() / timeViewport().width, Camera::Pace::Jump);
        verticalScrollBar()->setValue(verticalScrollBar()->value() - qRound(way.y()));
    } else {
        const Nanoseconds time = timeAt(position);
        m_camera.setFollowing(false);
        m_dragged = {std::min(time, m_gesture->time), std::max(time, m_gesture->time)};
        invalidate();
    }
}

void Canvas::mouseReleaseEvent(QMouseEvent* event) {
    const std::optional<Gesture> gesture = std::exchange(m_gesture, std::nullopt);
    viewport()->unsetCursor();
    if (const std::optional<TimeRange> dragged = std::exchange(m_dragged, std::nullopt)) {
        if (dragged->from < dragged->to)
            m_workspace.navigation().setRange(*dragged);
        invalidate();
    } else if (gesture && !gesture->moved && !gesture->pans) {
        click(event->position());
    }
}

void Canvas::click(QPointF position) {
    const Hit hit = hitAt(position);
    m_clickedSpan = hit.span;
    if (hit.toggle) {
        m_layout.toggle(*hit.toggle);
        return layOut();
    }
    // A click on nothing keeps the selection: that is how to ask whether an object was valid at a moment.
    const Nanoseconds time = timeAt(position);
    const bool onTime = position.x() >= timeViewport().left;
    if (hit.selection != Selection())
        selectHere(hit.selection, hit.item);
    if (onTime && (hit.selection == Selection() || std::holds_alternative<ObjectId>(hit.selection)))
        m_workspace.navigation().setCursor(time);
}

void Canvas::mouseDoubleClickEvent(QMouseEvent* event) {
    if (m_clickedSpan && event->button() == Qt::LeftButton)
        m_camera.frame(*m_clickedSpan);
    else
        mousePressEvent(event);
}

void Canvas::contextMenuEvent(QContextMenuEvent* event) {
    const Model& model = m_workspace.model();
    const Hit hit = hitAt(event->pos());
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    connect(&m_workspace, &Workspace::sessionLeaving, menu, &QMenu::close);
    if (hit.span) {
        const TimeRange span = hit.item != Item() ? spanOf(model, hit.item) : *hit.span;
        menu->addAction("Zoom to this", this, [this, span] { m_camera.frame(span); });
        menu->addAction("Filter to this time", this,
                        [this, span] { m_workspace.navigation().setRange(span); });
    }
    addActionsFor(*menu, m_workspace, hit.selection);
    if (m_workspace.navigation().range() != TimeRange())
        menu->addAction("Clear the time range", this, [this] { m_workspace.navigation().setRange({}); });
    menu->addSeparator();
    menu->addActions(viewport()->actions());
    menu->popup(event->globalPos());
}

} // namespace clscope::ui::timeline
