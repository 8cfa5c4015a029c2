#include "ui/views/lab/kernel_editor.h"

#include "core/base/words.h"
#include "core/lab/code_hints.h"
#include "core/lab/experiment/build_options.h"
#include "ui/source/code_editor.h"
#include "ui/source/heat_margin.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/widgets/panels.h"
#include "ui/widgets/panes.h"

#include <QApplication>
#include <QBoxLayout>
#include <QLineEdit>
#include <QShortcut>

namespace clscope::ui {

KernelEditor::KernelEditor(LabDocument& document)
    : m_document(document), m_code(new CodeEditor), m_heat(new HeatMargin(*m_code)), m_options(new QLineEdit),
      m_sought(new QLineEdit), m_offer(new Banner) {
    m_code->setObjectName("code");
    m_code->setAutoIndent(true);
    m_code->setIndentationsUseTabs(false);
    m_code->setBackspaceUnindents(true);
    m_code->setFrameShape(QFrame::NoFrame);
    m_code->setWrapMode(QsciScintilla::WrapWord);
    m_code->setWrapIndentMode(QsciScintilla::WrapIndentIndented);
    m_options->setObjectName("options");
    m_options->setPlaceholderText("such as -DTILE=16 -cl-fast-relaxed-math");
    m_sought->setObjectName("find");
    m_sought->setPlaceholderText("Find: Enter for the next, Shift+Enter for the previous, Esc to close");
    m_sought->hide();

    m_options->setAccessibleName("Build options");
    m_offer->setObjectName("defineOffer");
    auto* optionsRow = new QWidget;
    auto* row = new QHBoxLayout(optionsRow);
    row->setContentsMargins(12, 5, 10, 5);
    row->addWidget(new QLabel("Build options"));
    row->addWidget(m_options, 1);
    stack(*this, {m_offer, m_sought, m_heat, m_code, divider(), optionsRow}, m_code);
    setFocusProxy(m_code);

    connect(&document, &LabDocument::opened, this, &KernelEditor::showDocument);
    connect(&document, &LabDocument::codeReloaded, this, &KernelEditor::showDocument);
    connect(&document, &LabDocument::restructured, this, [this] {
        if (const QString options = qt(m_document.experiment().options); options != m_options->text())
            m_options->setText(options);
    });
    connect(m_offer, &Banner::actionChosen, this, [this] {
        m_offer->hide();
        m_document.restructure([this](lab::Experiment& experiment) {
            for (const auto& [name, value] : m_missingDefines)
                experiment.options = lab::withDefine(experiment.options, name, value);
        });
    });
    connect(m_code, &QsciScintilla::textChanged, this, [this] {
        m_heat->clear();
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
    m_heat->clear();
    m_code->setText(qt(m_document.experiment().code));
    showBuildLog({});
    m_options->setText(qt(m_document.experiment().options));
}

void KernelEditor::showBuildLog(const std::string& log) {
    // One missing name brings the same message on many lines, which would bury the code.
    std::vector<api::Diagnostic> diagnostics;
    for (const api::Diagnostic& diagnostic : api::parseBuildLog(log))
        if (std::ranges::count(diagnostics, diagnostic.message, &api::Diagnostic::message) == 0 ||
            diagnostic.message.find("undeclared") == std::string::npos)
            diagnostics.push_back(diagnostic);
    m_code->setDiagnostics(diagnostics);
    m_missingDefines = lab::missingDefinesIn(log);
    for (auto& [name, value] : m_missingDefines)
        if (const std::string* swept = lab::valueOf(m_document.experiment().sweep.defines, name))
            value = trimmed(swept->substr(0, swept->find(',')));
    QStringList options;
    for (const auto& [name, value] : m_missingDefines)
        options << QString("-D%1=%2").arg(qt(name), qt(value));
    if (options.isEmpty())
        m_offer->hide();
    else
        m_offer->say(findings::Severity::Note,
                     "This code needs build options. Start with " + options.join(' ') + '?', "Define");
}

void KernelEditor::showProfile(const std::optional<twin::Profile>& profile) {
    m_heat->clear();
    if (profile)
        m_heat->showProfile(
            *profile, [](const twin::Line& line) { return static_cast<int>(line.inProgram); },
            width() * 3 / 5);
}

int KernelEditor::wantedHeight() const {
    return height() - m_code->height() + (m_code->lines() + 2) * m_code->textHeight(0);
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
