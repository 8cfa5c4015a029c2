#pragma once

#include "core/model/ids.h"

#include <QPainter>

/// Signs that look the same on every time axis.
namespace clscope::ui {

enum class Measure : std::uint8_t { Requested, Touched, Resident };
QColor colorOf(Measure measure);
/// Hues that no transfer has, so that kernels differ from each other and from those. The first is green.
QColor colorOfKernel(model::KernelId kernel);

/// A red triangle that points down at `tip`.
void drawFailureMark(QPainter& painter, QPointF tip);

/// The selected range, from x = `left` to `right` over the height of `area`.
void drawRange(QPainter& painter, double left, double right, const QRectF& area);

/// What the recording skipped, so that it is not taken for a time in which nothing happened.
void drawSkip(QPainter& painter, const QRectF& place);

} // namespace clscope::ui
