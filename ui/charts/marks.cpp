#include "ui/charts/marks.h"

#include "ui/state/theme.h"

namespace clscope::ui {

QColor colorOf(Measure measure) {
    constexpr std::array series{0, 2, 3}; // The first is blue, like buffers; then come green and pink.
    return theme::series(series.at(static_cast<std::size_t>(measure)));
}

QColor colorOfKernel(model::KernelId kernel) {
    constexpr std::array<std::pair<QRgb, QRgb>, 6> lightAndDark{{{0x009e73, 0x2fbf94},
                                                                 {0xe69f00, 0xe8ab2e},
                                                                 {0x882255, 0xc2568c},
                                                                 {0x8fb339, 0xa9cc54},
                                                                 {0x8c5a2b, 0xc08a58},
                                                                 {0x1b6068, 0x3f96a0}}};
    const auto [light, dark] = lightAndDark[kernel ? kernel.index() % lightAndDark.size() : 0];
    return theme::isDark() ? dark : light;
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

void drawSkip(QPainter& painter, const QRectF& place) {
    QColor color = theme::muted();
    color.setAlpha(70);
    painter.fillRect(place, QBrush(color, Qt::BDiagPattern));
}

} // namespace clscope::ui
