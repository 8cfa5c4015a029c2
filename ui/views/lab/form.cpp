#include "ui/views/lab/form.h"

#include "ui/state/text.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/panels.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QRegularExpressionValidator>
#include <QToolButton>

namespace clscope::ui {

LabForm::LabForm(LabDocument& document) : m_document(document) {
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

void LabForm::restart() {
    if (QWidget* old = takeWidget()) { // One of its fields may be the caller.
        for (QObject* field : old->findChildren<QObject*>())
            field->disconnect(this);
        old->deleteLater();
    }
    auto* sheet = new QWidget;
    m_rows = new QFormLayout(sheet);
    m_rows->setContentsMargins(6, 6, 6, 6);
    m_rows->setVerticalSpacing(4);
    setWidget(sheet);
    sheet->setAutoFillBackground(false);
    viewport()->setAutoFillBackground(false);
}

void LabForm::addRow(const QString& label, QWidget* field, QWidget* button) {
    auto* name = new QLabel(fontMetrics().elidedText(label, Qt::ElideMiddle, 110));
    name->setTextFormat(Qt::PlainText);
    name->setToolTip(field->toolTip());
    field->setObjectName(label);
    field->setAccessibleName(label);
    auto* cell = new QHBoxLayout;
    cell->setSpacing(2);
    cell->addWidget(field, 1);
    if (button) {
        button->setObjectName(label + " file");
        cell->addWidget(button);
    }
    m_rows->addRow(name, cell);
}

void LabForm::addDetail(const QString& text) {
    auto* detail = new Caption(text, Caption::Style::Muted);
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.85);
    detail->setFont(small);
    m_rows->addRow(QString(), detail);
}

void LabForm::addHeading(const QString& text) {
    auto* heading = new Caption(text, Caption::Style::Heading);
    heading->setContentsMargins(0, m_rows->rowCount() > 0 ? 8 : 0, 0, 0);
    m_rows->addRow(heading);
}

void LabForm::addHint(const QString& text) {
    auto* hint = new Caption(text, Caption::Style::Muted);
    hint->setWordWrap(true);
    m_rows->addRow(hint);
}

QLineEdit* LabForm::textField(const QString& placeholder, const Member<std::string>& member) {
    auto* field = new QLineEdit(qt(valueOf(member)));
    field->setPlaceholderText(placeholder);
    field->setCursorPosition(0);
    connect(field, &QLineEdit::textEdited, this, [this, member](const QString& text) {
        m_document.edit(
            [&](lab::Experiment& experiment) { member(experiment) = text.trimmed().toStdString(); });
    });
    return field;
}

QComboBox* LabForm::choiceField(const QStringList& choices, const QString& placeholder,
                                const Member<std::string>& member) {
    auto* field = new QComboBox;
    field->setEditable(true);
    field->setCompleter(nullptr);
    field->setInsertPolicy(QComboBox::NoInsert);
    field->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    field->addItems(choices);
    field->setEditText(qt(valueOf(member)));
    field->lineEdit()->setPlaceholderText(placeholder);
    connect(field, &QComboBox::editTextChanged, this, [this, member](const QString& text) {
        m_document.edit(
            [&](lab::Experiment& experiment) { member(experiment) = text.trimmed().toStdString(); });
    });
    return field;
}

QLineEdit* LabForm::countField(const Member<std::uint64_t>& member) {
    auto* field = new QLineEdit(QString::number(valueOf(member)));
    field->setValidator(new QRegularExpressionValidator(QRegularExpression("[0-9]{0,15}"), field));
    connect(field, &QLineEdit::textEdited, this, [this, member](const QString& text) {
        m_document.edit([&](lab::Experiment& experiment) { member(experiment) = text.toULongLong(); });
    });
    return field;
}

QLineEdit* LabForm::amountField(const Member<double>& member, const QString& zeroText) {
    auto* field = new QLineEdit(valueOf(member) > 0 ? QString::number(valueOf(member)) : "");
    field->setPlaceholderText(zeroText);
    field->setValidator(
        new QRegularExpressionValidator(QRegularExpression(R"([0-9]{0,9}\.?[0-9]*(e-?[0-9]{1,2})?)"), field));
    connect(field, &QLineEdit::textEdited, this, [this, member](const QString& text) {
        m_document.edit([&](lab::Experiment& experiment) { member(experiment) = text.toDouble(); });
    });
    return field;
}

QCheckBox* LabForm::checkField(const QString& text, const Member<bool>& member) {
    auto* field = new QCheckBox(text);
    field->setChecked(valueOf(member));
    connect(field, &QCheckBox::toggled, this, [this, member](bool checked) {
        m_document.edit([&](lab::Experiment& experiment) { member(experiment) = checked; });
    });
    return field;
}

QWidget* LabForm::button(const QString& tooltip, const std::function<void()>& action) {
    auto* button = new QToolButton;
    button->setIcon(icon("open"));
    button->setAutoRaise(true);
    button->setToolTip(tooltip);
    // Queued, since the action may put a new form in the button's place while its dialog is open.
    connect(button, &QToolButton::clicked, button, action, Qt::QueuedConnection);
    return button;
}

std::optional<std::string> LabForm::askForDataFile() {
    const QString file =
        QFileDialog::getOpenFileName(this, "Choose a data file", experiment().folder.c_str(), dataFileFilter);
    return file.isEmpty() ? std::nullopt : std::optional('@' + m_document.relativePath(file));
}

} // namespace clscope::ui
