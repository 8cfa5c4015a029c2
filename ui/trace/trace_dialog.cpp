#include "ui/trace/trace_dialog.h"

#include "ui/state/theme.h"
#include "ui/trace/trace_options.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/wording.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QRegularExpression>

namespace clscope::ui {

namespace {

QLabel* noteLabel(const QColor& color) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QPalette palette = label->palette();
    palette.setColor(QPalette::WindowText, color);
    label->setPalette(palette);
    return label;
}

QLayout* withBrowse(QWidget* field, const std::function<void()>& browse) {
    auto* button = new QPushButton("Browse…");
    button->setAutoDefault(false);
    QObject::connect(button, &QPushButton::clicked, field, browse);
    auto* row = new QHBoxLayout;
    row->setSpacing(6);
    row->addWidget(field, 1);
    row->addWidget(button);
    return row;
}

} // namespace

TraceDialog::TraceDialog(const TraceRequest& request, QWidget* parent)
    : QDialog(parent), m_program(new QComboBox), m_arguments(new QLineEdit), m_folder(new QLineEdit),
      m_options(new TraceOptions), m_commandLine(noteLabel(theme::muted())),
      m_problem(noteLabel(theme::colorOf(findings::Severity::Error))) {
    setWindowTitle("Trace a program");
    const QList<TraceRequest> recent = recentTraces();
    m_program->setEditable(true);
    m_program->setInsertPolicy(QComboBox::NoInsert);
    m_program->setCompleter(nullptr);
    m_program->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_program->lineEdit()->setPlaceholderText("./my_program, python3, java, or a whole command line");
    for (const TraceRequest& earlier : recent)
        m_program->addItem(shellPrefix(earlier.prefix) + shellWords(earlier.command));
    connect(m_program, &QComboBox::activated, this, [this, recent](int index) {
        if (m_program->currentText() == m_program->itemText(index))
            fill(recent[index]);
    });
    // Arguments that were filled in from an earlier trace are cleared when the program changes.
    connect(m_program->lineEdit(), &QLineEdit::textEdited, this, [this](const QString& text) {
        const bool same = QFileInfo(text).fileName() == QFileInfo(m_filled.value(0)).fileName();
        if (!m_arguments->isModified())
            m_arguments->setText(same ? shellWords(m_filled.mid(1)) : QString());
    });
    m_folder->setPlaceholderText("The folder that clscope was started in");
    m_commandLine->setFont(theme::monospace());
    m_problem->setAccessibleName("Problem");
    arrange();
    fill(request);
    resize(640, sizeHint().height());

    for (QLineEdit* field : {m_program->lineEdit(), m_arguments, m_folder})
        connect(field, &QLineEdit::textChanged, this, &TraceDialog::showCommandLine);
    connect(m_options, &TraceOptions::changed, this, &TraceDialog::showCommandLine);
    connect(
        m_options, &TraceOptions::folded, this, [this] { resize(width(), sizeHint().height()); },
        Qt::QueuedConnection);
    m_program->setFocus();
    m_program->lineEdit()->selectAll();
}

void TraceDialog::arrange() {
    const auto browseProgram = [this] {
        const QString file = QFileDialog::getOpenFileName(this, "Choose the program", m_folder->text());
        if (file.isEmpty())
            return;
        m_program->setCurrentText(shellWords({file}));
        m_folder->setText(QFileInfo(file).path());
    };
    const auto browseFolder = [this] {
        const QString folder =
            QFileDialog::getExistingDirectory(this, "Choose the working folder", m_folder->text());
        m_folder->setText(folder.isEmpty() ? m_folder->text() : folder);
    };
    auto* form = new QFormLayout;
    form->setLabelAlignment(Qt::AlignRight);
    form->setVerticalSpacing(8);
    const auto add = [form](const QString& name, QWidget* field, QLayout* row = nullptr) {
        auto* label = new QLabel(name);
        label->setBuddy(field);
        field->setAccessibleName(QString(name).remove('&'));
        if (row)
            form->addRow(label, row);
        else
            form->addRow(label, field);
    };
    add("&Program", m_program, withBrowse(m_program, browseProgram));
    add("&Arguments", m_arguments);
    add("&Folder", m_folder, withBrowse(m_folder, browseFolder));

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* start = buttons->addButton("&Trace", QDialogButtonBox::AcceptRole);
    connect(buttons, &QDialogButtonBox::accepted, this, &TraceDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &TraceDialog::reject);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(18, 16, 18, 14);
    layout->setSpacing(12);
    layout->addLayout(form);
    layout->addSpacing(4);
    layout->addWidget(m_options);
    layout->addWidget(m_commandLine);
    layout->addWidget(m_problem);
    layout->addStretch();
    layout->addWidget(buttons);
    start->setDefault(true); // This works only once the button is in the dialog.
}

void TraceDialog::fill(const TraceRequest& request) {
    m_filled = request.command;
    m_program->setCurrentText(shellPrefix(request.prefix) + shellWords(request.command.mid(0, 1)));
    m_arguments->setText(shellWords(request.command.mid(1)));
    m_folder->setText(request.folder);
    m_options->fill(request);
    showCommandLine();
}

TraceRequest TraceDialog::request() const {
    const QString folder = m_folder->text().trimmed();
    TraceRequest request = m_options->request();
    request.folder = folder.startsWith("~/") ? QDir::homePath() + folder.mid(1) : folder;
    const QString program = m_program->currentText().trimmed();
    const bool onePath = QFileInfo(QDir(request.folder), program).isFile();
    request.command =
        (onePath ? QStringList(program) : splitWords(program)) + splitWords(m_arguments->text());
    // As in a shell, the command may begin with variables.
    static const QRegularExpression assignment("^[A-Za-z_][A-Za-z0-9_]*=");
    while (!onePath && request.command.value(0).contains(assignment))
        request.prefix << request.command.takeFirst();
    return request;
}

void TraceDialog::showCommandLine() {
    const TraceRequest shown = request();
    m_commandLine->setText(shellPrefix(shown.variables()) + "clscope record " +
                           shellWords(shown.recordArguments()));
    m_problem->hide();
}

void TraceDialog::accept() {
    const QString problem = request().problem();
    m_problem->setText(problem);
    m_problem->setVisible(!problem.isEmpty());
    if (problem.isEmpty())
        QDialog::accept();
}

} // namespace clscope::ui
