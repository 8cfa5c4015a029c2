#pragma once

#include <QIcon>

namespace clscope::ui {

/// resources/icons/NAME.svg, in the colour of the text around it or else in `color`.
QIcon icon(const QString& name, QColor color = {});

} // namespace clscope::ui
