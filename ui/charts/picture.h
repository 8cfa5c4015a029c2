#pragma once

#include <QWidget>

#include <functional>

namespace clscope::ui {

/// Draws a chart at its widget's size.
using Drawing = std::function<void(QPaintDevice&)>;

/// Saves as PDF when `path` ends in .pdf, and else as PNG at twice the size. Throws Error, and then leaves
/// an existing file as it was.
void savePicture(const QString& path, QSize size, const Drawing& draw);

/// Gives a chart its "Save … as PNG or PDF" action, which asks for the file. The action's object name is
/// "saveChart", so that a menu can list those of the visible charts. The chart's accessible name names it.
QAction* addSaveAction(QWidget& chart, Drawing draw);

} // namespace clscope::ui
