#include "ui/widgets/fields.h"
#include <QFileDialog>

namespace clscope::ui {

QLineEdit* textField(const QString& name, const QString& placeholder) {
    auto* field = new QLineEdit;
    field->setAccessibleName(name);
    field->setPlaceholderText(placeholder);
    field->setMinimumWidth(50);
    return field;
}

void whenEntered(QLineEdit& field, QObject* context, const std::function<void()>& act) {
    QObject::connect(&field, &QLineEdit::returnPressed, context, act);
    QObject::connect(&field, &QLineEdit::textEdited, context, [act](const QString& text) {
        if (text.isEmpty())
            act();
    });
}

QString askForDeviceList(QWidget* parent) {
    return QFileDialog::getOpenFileName(parent, "Devices of another machine", {},
                                        "JSON (*.json);;All files (*)");
}

} // namespace clscope::ui
