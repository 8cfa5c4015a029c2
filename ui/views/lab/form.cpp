#include "ui/views/lab/form.h"

#include "core/base/error.h"
#include "core/base/words.h"
#include "core/data/formats.h"
#include "core/data/generators.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/panels.h"
#include "ui/widgets/panes.h"

#include <QCheckBox>
#include <QComboBox>
#include <QEvent>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QToolButton>

namespace clscope::ui {
namespace {

constexpr int widestLabel = 110;
constexpr int remarkLetters = 17;

/// The fields of a struct's text, or none if it is given in another way.
lab::Pairs fieldsIn(const std::string& text) {
    try {
        return data::splitFields(text);
    } catch (const Error&) {
        return {};
    }
}

std::string joinFields(const lab::Pairs& fields) {
    std::vector<std::string> parts;
    for (const auto& [name, value] : fields)
        if (!value.empty())
            parts.push_back(name + " = " +
                            (value.find(',') == std::string::npos ? value : '(' + value + ')'));
    return '{' + joined(parts) + '}';
}

} // namespace

LabForm::LabForm(LabDocument& document) : m_document(document) {
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(&document, &LabDocument::edited, this, &LabForm::runChecks);
}

void LabForm::restart() {
    m_checked.clear();
    if (QWidget* old = takeWidget()) { // One of its fields may be the caller, so it is deleted later.
        for (QObject* field : old->findChildren<QObject*>())
            field->disconnect(this);
        old->deleteLater();
    }
    auto* sheet = new QWidget;
    m_rows = new QFormLayout(sheet);
    m_rows->setContentsMargins(12, 10, 10, 10);
    m_rows->setVerticalSpacing(6);
    m_rows->setHorizontalSpacing(10);
    setWidget(sheet);
}

void LabForm::addRow(const QString& label, QWidget* field, const Check& check, QWidget* beside) {
    auto* name = new QLabel(fontMetrics().elidedText(label, Qt::ElideMiddle, widestLabel));
    name->setTextFormat(Qt::PlainText);
    name->setToolTip(field->toolTip());
    if (!label.isEmpty()) {
        field->setObjectName(label);
        field->setAccessibleName(label);
    }
    // The remarks make a column, so that all fields end at the same place.
    auto* tail = new QWidget;
    tail->setFixedWidth(remarkLetters * fontMetrics().averageCharWidth());
    auto* remark = new Caption({}, Caption::Style::Muted);
    auto* tailRow = new QHBoxLayout(tail);
    tailRow->setContentsMargins({});
    tailRow->setSpacing(2);
    if (beside) {
        beside->setObjectName(label + " file");
        tailRow->addWidget(beside);
    }
    tailRow->addWidget(remark, 1);
    auto* cell = new QHBoxLayout;
    cell->setSpacing(6);
    cell->addWidget(field, 1);
    cell->addWidget(tail);
    if (qobject_cast<QCheckBox*>(field))
        tail->hide();
    m_rows->addRow(name, cell);
    if (!check)
        return;
    auto* problem = new QLabel;
    problem->setObjectName(label + " problem");
    problem->setTextFormat(Qt::PlainText);
    problem->setWordWrap(true);
    m_rows->addRow(new QWidget, problem);
    runCheck(m_checked.emplace_back(field, check, remark, problem));
}

void LabForm::runCheck(const CheckedField& checked) {
    QString remark;
    QString problem;
    try {
        remark = qt(checked.check());
    } catch (const Error& error) {
        problem = qt(error.what());
    }
    checked.remark->setText(remark);
    checked.remark->setToolTip(plainTooltip(remark));
    checked.problem->setText(problem);
    QPalette colors;
    colors.setColor(QPalette::WindowText, theme::colorOf(findings::Severity::Error));
    checked.problem->setPalette(colors);
    m_rows->setRowVisible(checked.problem, !problem.isEmpty());
}

void LabForm::runChecks() {
    for (const CheckedField& checked : m_checked)
        runCheck(checked);
}

void LabForm::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        runChecks();
    QScrollArea::changeEvent(event);
}

const LabForm::CheckedField* LabForm::firstRefused() const {
    const auto found = std::ranges::find_if(
        m_checked, [](const CheckedField& checked) { return !checked.problem->text().isEmpty(); });
    return found == m_checked.end() ? nullptr : &*found;
}

QString LabForm::problem() {
    runChecks(); // A file that was missing may be there by now.
    const CheckedField* refused = firstRefused();
    return refused ? refused->field->objectName() + ": " + refused->problem->text() : "";
}

void LabForm::focusProblem() {
    if (const CheckedField* refused = firstRefused()) {
        refused->field->setFocus();
        ensureWidgetVisible(refused->problem);
    }
}

void LabForm::addHeading(const QString& text) {
    auto* heading = new Caption(text, Caption::Style::Heading);
    heading->setContentsMargins(0, m_rows->rowCount() > 0 ? 6 : 0, 0, 0);
    heading->setFixedHeight(heading->sizeHint().height());
    m_rows->addRow(heading);
}

void LabForm::addHint(const QString& text) {
    auto* hint = new Caption(text, Caption::Style::Muted);
    hint->setWordWrap(true);
    m_rows->addRow(hint);
}

void LabForm::addParsed(const QString& label, const QString& text, const QString& placeholder,
                        const std::function<void(lab::Experiment&, const std::string&)>& apply,
                        const Check& check) {
    auto* field = new QLineEdit(text);
    field->setPlaceholderText(placeholder);
    field->setCursorPosition(0);
    const auto refusal = std::make_shared<std::string>();
    connect(field, &QLineEdit::textEdited, this, [=, this](const QString& typed) {
        m_document.edit([&](lab::Experiment& experiment) {
            try {
                refusal->clear();
                apply(experiment, typed.trimmed().toStdString());
            } catch (const Error& error) {
                *refusal = error.what();
            }
        });
    });
    addRow(label, field, [=] {
        if (!refusal->empty())
            throw Error(*refusal);
        return check ? check() : "";
    });
}

void LabForm::addCount(const QString& label, const QString& zeroText, const Member<std::uint64_t>& member) {
    addParsed(label, valueOf(member) > 0 ? QString::number(valueOf(member)) : "", zeroText,
              [member](lab::Experiment& experiment, const std::string& text) {
                  const std::optional<std::uint64_t> count = text.empty() ? 0 : parseCount(text);
                  if (!count || *count > std::numeric_limits<std::int64_t>::max())
                      throw Error(excerpt(text) + " is not a whole number");
                  member(experiment) = *count;
              });
}

void LabForm::addAmount(const QString& label, const QString& zeroText, const Member<double>& member) {
    addParsed(label, valueOf(member) > 0 ? QString::number(valueOf(member)) : "", zeroText,
              [member](lab::Experiment& experiment, const std::string& text) {
                  const data::Number amount = text.empty() ? 0 : data::parseNumber(text).value_or(-1);
                  if (!std::isfinite(amount) || amount < 0)
                      throw Error(excerpt(text) + " is not a number like 2.5 or 1e-5");
                  member(experiment) = static_cast<double>(amount);
              });
}

void LabForm::addStructFields(const QString& prefix, const data::StructType& type,
                              const Member<std::string>& member, const std::string& bytes) {
    const lab::Pairs given = fieldsIn(valueOf(member));
    const auto texts = std::make_shared<lab::Pairs>();
    for (const data::StructType::Field& field : type.fields) {
        const std::string* text = lab::valueOf(given, field.name);
        const std::string held = bytes.empty() ? "" : formatField(field, bytes);
        texts->emplace_back(field.name, text ? *text : held);
        const auto apply = [=](lab::Experiment& experiment, const std::string& typed) {
            data::parseStruct(type, joinFields({{field.name, typed}}));
            lab::assign(*texts, field.name, typed);
            member(experiment) = joinFields(*texts);
        };
        addParsed(prefix + qt(field.name), qt(texts->back().second), "0", apply,
                  [field] { return field.typeName(); });
    }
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

QCheckBox* LabForm::checkField(const QString& text, const Member<bool>& member) {
    auto* field = new QCheckBox(text);
    field->setObjectName(text);
    field->setMinimumWidth(60);
    field->setChecked(valueOf(member));
    connect(field, &QCheckBox::toggled, this, [this, member](bool checked) {
        m_document.edit([&](lab::Experiment& experiment) { member(experiment) = checked; });
    });
    return field;
}

QWidget* LabForm::fileButton(const QString& tooltip, const std::function<void()>& action) {
    QToolButton* button = flatButton({}, tooltip);
    button->setIcon(icon("open"));
    button->setAccessibleName(tooltip);
    // Queued, since the action may put a new form in the button's place while its dialog is open.
    connect(button, &QToolButton::clicked, button, action, Qt::QueuedConnection);
    return button;
}

std::optional<std::string> LabForm::askForDataFile() {
    const QString file = QFileDialog::getOpenFileName(
        this, "Choose a data file", experiment().folder.c_str(),
        "Arrays, tables and pictures (*.npy *.npz *.csv *.tsv *.txt *.png *.jpg *.jpeg);;All files (*)");
    return file.isEmpty() ? std::nullopt : std::optional('@' + m_document.relativePath(file));
}

void LabForm::checkContents(const std::string& text, std::optional<data::ElementType> type) const {
    std::error_code missing;
    if (const std::optional<std::filesystem::path> file = lab::fileOf(text, experiment().folder)) {
        if (!is_regular_file(data::fileOnDisk(*file), missing))
            throw Error("there is no file " + file->string());
    } else if (!text.empty()) {
        const bool listed = lowercase(text).starts_with("values");
        const int terms = static_cast<int>(split(text).size());
        data::generate(text, type.value_or(data::ElementType{data::Scalar::Double, listed ? 1 : terms}),
                       listed ? data::Shape() : data::Shape{1});
    }
}

} // namespace clscope::ui
