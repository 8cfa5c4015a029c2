#include "ui/views/lab/kernel_editor.h"

#include "ui/source/code_editor.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"

#include <QApplication>
#include <QBoxLayout>
#include <QLineEdit>
#include <QShortcut>

namespace clscope::ui {

KernelEditor::KernelEditor(LabDocument& document)
    : m_document(document), m_code(new CodeEditor), m_options(new QLineEdit), m_sought(new QLineEdit) {
    m_code->setObjectName("code");
    m_code->setAutoIndent(true);
    m_code->setIndentationsUseTabs(false);
    m_code->setBackspaceUnindents(true);
    m_code->setFrameShape(QFrame::StyledPanel);
    m_code->setWrapMode(QsciScintilla::WrapWord);
    m_code->setWrapIndentMode(QsciScintilla::WrapIndentIndented);
    m_options->setObjectName("options");
    m_options->setPlaceholderText("Build options, such as -DTILE=16 -cl-fast-relaxed-math");
    m_sought->setObjectName("find");
    m_sought->setPlaceholderText("Find: Enter for the next, Shift+Enter for the previous, Esc to close");
    m_sought->hide();

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(3);
    column->addWidget(m_sought);
    column->addWidget(m_code, 1);
    column->addWidget(m_options);
    setFocusProxy(m_code);

    connect(&document, &LabDocument::opened, this, &KernelEditor::showDocument);
    connect(&document, &LabDocument::codeReloaded, this, &KernelEditor::showDocument);
    connect(m_code, &QsciScintilla::textChanged, this, [this] {
        m_document.edit(
            [this](lab::Experiment& experiment) { experiment.code = m_code->text().toStdString(); });
    });
    connect(m_options, &QLineEdit::textEdited, this, [this](const QString& text) {
        m_document.edit([&](lab::Experiment& experiment) { experiment.options = text.toStdString(); });
    });
    connect(m_sought, &QLineEdit::textEdited, this, [this] { find(true, true); });
    connect(m_sought, &QLineEdit::returnPressed, this, [this] {
        const bool backward = QApplication::keyboardModifiers().testFlag(Qt::ShiftModifier);
        find(!backward, backward);
    });
    new QShortcut(
        Qt::Key_Escape, m_sought, this,
        [this] {
            m_sought->hide();
            m_code->setFocus();
        },
        Qt::WidgetShortcut);
}

void KernelEditor::showDocument() {
    const QSignalBlocker notAnEdit(m_code);
    m_code->setText(qt(m_document.experiment().code));
    m_code->setDiagnostics({});
    m_options->setText(qt(m_document.experiment().options));
}

void KernelEditor::showBuildLog(const std::string& log) {
    m_code->setDiagnostics(api::parseBuildLog(log));
}

void KernelEditor::startFinding() {
    if (m_code->hasSelectedText())
        m_sought->setText(m_code->selectedText());
    m_sought->show();
    m_sought->setFocus();
    m_sought->selectAll();
}

void KernelEditor::find(bool forward, bool fromSelectionStart) {
    int line = -1;
    int index = -1;
    int endLine = -1;
    int endIndex = -1;
    m_code->getSelection(&line, &index, &endLine, &endIndex);
    const bool found =
        m_code->findFirst(m_sought->text(), false, false, false, true, forward,
                          fromSelectionStart ? line : endLine, fromSelectionStart ? index : endIndex);
    QPalette colors;
    if (!found && !m_sought->text().isEmpty())
        colors.setColor(QPalette::Text, theme::colorOf(findings::Severity::Error));
    m_sought->setPalette(colors);
}

} // namespace clscope::ui
