#include "ui/charts/marks.h"

#include "ui/state/theme.h"

namespace clscope::ui {

QColor colorOf(Measure measure) {
    constexpr std::array series{0, 2, 3}; // The first is blue, like buffers; then come green and pink.
    return theme::series(series.at(static_cast<std::size_t>(measure)));
}

void drawFailureMark(QPainter& painter, QPointF tip) {
    // Rows of pixels are far quicker to draw than a smooth polygon, and there may be hundreds of marks.
    const QColor color = theme::colorOf(findings::Severity::Error);
    const QPoint point = tip.toPoint();
    for (int row = 0; row < 4; ++row)
        painter.fillRect(point.x() - row, point.y() - 2 * row - 2, 2 * row + 1, 2, color);
}

void drawRange(QPainter& painter, double left, double right, const QRectF& area) {
    QColor color = theme::accent();
    color.setAlpha(28);
    painter.fillRect(QRectF(left, area.top(), right - left, area.height()).intersected(area), color);
    color.setAlpha(150);
    for (const double edge : {left, right})
        if (edge >= area.left() && edge <= area.right())
            painter.fillRect(QRectF(edge, area.top(), 1, area.height()), color);
}

} // namespace clscope::ui
