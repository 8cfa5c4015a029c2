#pragma once

#include <QPainter>

/// Signs that look the same on every time axis.
namespace clscope::ui {

/// A red triangle that points down at `tip`.
void drawFailureMark(QPainter& painter, QPointF tip);

/// The selected range, from x = `left` to `right` over the height of `area`.
void drawRange(QPainter& painter, double left, double right, const QRectF& area);

} // namespace clscope::ui
