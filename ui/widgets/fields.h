#pragma once

#include <QLineEdit>

#include <functional>

namespace clscope::ui {

QLineEdit* textField(const QString& name, const QString& placeholder);
/// Calls `act` on Enter, and when the field is emptied.
void whenEntered(QLineEdit& field, QObject* context, const std::function<void()>& act);

/// Asks for the file in which another machine's devices were saved. Empty when the user cancels.
QString askForDeviceList(QWidget* parent);

} // namespace clscope::ui
