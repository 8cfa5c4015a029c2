#pragma once

#include <QString>

class QMenuBar;
class QWidget;

namespace clscope::ui {

/// Every key of the window, as rich text. Those of the menus, the lab and the debugger are read from their
/// actions.
QString shortcutSheet(const QMenuBar& menus, const QWidget& lab, const QWidget& debugger);

} // namespace clscope::ui
