#pragma once

#include <QPainter>

/// Signs that look the same on every time axis.
namespace clscope::ui {

enum class Measure : std::uint8_t { Requested, Touched, Resident };
QColor colorOf(Measure measure);

/// A red triangle that points down at `tip`.
void drawFailureMark(QPainter& painter, QPointF tip);

/// The selected range, from x = `left` to `right` over the height of `area`.
void drawRange(QPainter& painter, double left, double right, const QRectF& area);

} // namespace clscope::ui
