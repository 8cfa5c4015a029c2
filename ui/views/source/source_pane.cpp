#include "ui/views/source/source_pane.h"

#include "core/model/describe.h"
#include "core/model/details.h"
#include "core/model/sites.h"
#include "ui/source/code_editor.h"
#include "ui/source/source_files.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/widgets/panels.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>

#include <QFileDialog>
#include <QPlainTextEdit>
#include <QSplitter>
#include <QTimer>
#include <QToolButton>

namespace clscope::ui {
namespace {

/// What was found inside a program's kernels, to be written under its lines like a compiler's messages.
void addFindingsIn(const Workspace& workspace, model::ObjectId program,
                   std::vector<api::Diagnostic>& messages) {
    using Severity = api::Diagnostic::Severity;
    const auto add = [&](const std::optional<findings::KernelSite>& site, Severity severity,
                         const std::string& text) {
        if (site && site->line.inProgram != 0 && site->program == program)
            messages.push_back(
                {.line = static_cast<int>(site->line.inProgram), .severity = severity, .message = text});
    };
    for (const findings::Finding& finding : workspace.session().findings()) {
        add(finding.kernelSite, static_cast<Severity>(finding.severity), finding.message);
        for (const findings::Related& related : finding.related)
            add(related.kernelSite, Severity::Note, related.role);
    }
}

} // namespace

SourcePane::SourcePane(Workspace& workspace, QWidget* parent)
    : QWidget(parent), m_workspace(workspace), m_title(new Caption({}, Caption::Style::Muted)),
      m_locate(new QToolButton), m_copyPlace(new QToolButton),
      m_reason(new Caption({}, Caption::Style::Muted)), m_warning(new Banner), m_code(new CodeEditor),
      m_log(new QPlainTextEdit) {
    m_locate->setText("Locate…");
    m_copyPlace->setText("Copy path and line");
    m_reason->setAlignment(Qt::AlignCenter);
    m_reason->setWordWrap(true);
    m_code->setAccessibleName("Source");
    m_code->setReadOnly(true);
    m_log->setAccessibleName("Build log");
    m_log->setReadOnly(true);
    m_log->setFrameShape(QFrame::NoFrame);
    m_log->setFont(theme::monospace());
    connect(m_locate, &QToolButton::clicked, this, &SourcePane::locate);
    connect(m_copyPlace, &QToolButton::clicked, this,
            [this] { QApplication::clipboard()->setText(m_path + ':' + QString::number(m_frame.line)); });

    auto* splitter = new QSplitter;
    for (QWidget* part : std::initializer_list<QWidget*>{m_reason, m_code, m_log})
        splitter->addWidget(part);
    splitter->setSizes({600, 600, 400});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_warning);
    layout->addWidget(splitter, 1);

    const auto reset = [this] { explain({}, "Click a site or a stack frame to see its source here."); };
    connect(&workspace, &Workspace::sessionLeaving, this, reset);
    reset();
}

QWidget* SourcePane::makeHeading() {
    auto* heading = new QWidget;
    auto* layout = new QHBoxLayout(heading);
    layout->setContentsMargins({});
    m_title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    layout->addWidget(m_title, 1);
    for (QToolButton* button : {m_locate, m_copyPlace}) {
        button->setAutoRaise(true);
        layout->addWidget(button);
    }
    return heading;
}

void SourcePane::explain(const QString& title, const QString& reason) {
    m_title->setText(title);
    m_reason->setText(reason);
    m_reason->setVisible(!reason.isEmpty());
    m_code->setVisible(reason.isEmpty());
    for (QWidget* part : std::initializer_list<QWidget*>{m_locate, m_copyPlace, m_warning, m_log})
        part->hide();
}

void SourcePane::showText(const QString& title, const QString& text, int line) {
    explain(title, {});
    m_code->setDiagnostics({});
    m_code->setText(text);
    m_code->showLine(line);
    // A pane that has just been opened has no size yet, so the line is shown again once it has one.
    QTimer::singleShot(0, this, [this, line] { m_code->showLine(line); });
}

void SourcePane::showFrame(const model::Frame& frame) {
    m_frame = frame;
    const FrameSource source = sourceOf(m_workspace.model(), frame, sourceFolders());
    m_path = source.path;
    const QString place =
        QString("%1:%2").arg(QFileInfo(qt(frame.file)).fileName(), QString::number(frame.line)) +
        qt(frame.function.empty() ? "" : " in " + model::functionOf(frame));
    m_title->setToolTip(plainTooltip(m_path));
    if (m_path.isEmpty()) {
        explain(place, qt(frame.file) +
                           " is not on this machine.\nLocate it once, and the files near it are found too.");
        return m_locate->show();
    }
    if (!source.problem.isEmpty())
        return explain(place, source.problem);
    using enum CodeEditor::Language;
    m_code->setLanguage(frame.language == session::Language::Python ? Python
                        : frame.language == session::Language::Java ? Java
                                                                    : Cpp);
    showText(place, source.text, frame.line);
    m_copyPlace->show();
    if (!source.warning.isEmpty())
        m_warning->say(findings::Severity::Warning, source.warning);
}

void SourcePane::showProgram(model::ObjectId program, int line) {
    const model::ProgramDetails& details = programOf(m_workspace.model(), program);
    const QString title = qt(nameOf(m_workspace.model(), program));
    const std::string log = details.builds.empty() ? "" : details.builds.back().log;
    m_title->setToolTip({});
    if (details.source) {
        std::vector<api::Diagnostic> messages = api::parseBuildLog(log);
        addFindingsIn(m_workspace, program, messages);
        const auto first = std::ranges::find_if(
            messages, [](const api::Diagnostic& d) { return d.line > 0 && d.inProgramSource(); });
        m_code->setLanguage(CodeEditor::Language::OpenCl);
        showText(title, qt(*details.source), line == 0 && first != messages.end() ? first->line : line);
        m_code->setDiagnostics(messages);
    } else {
        explain(title, "It was made from a binary, from IL or by linking, so it has no source.");
    }
    m_log->setPlainText(qt(log));
    m_log->setVisible(!qt(log).trimmed().isEmpty());
}

void SourcePane::locate() {
    const QString name = QFileInfo(qt(m_frame.file)).fileName();
    const QString file = QFileDialog::getOpenFileName(this, "Locate " + name, name);
    if (file.isEmpty())
        return;
    // Dropping the ending that the two paths share leaves the tree's root, from which its other files are
    // found.
    QStringList here = file.split('/');
    for (QStringList there = qt(m_frame.file).split('/');
         !there.isEmpty() && here.size() > 2 && there.back() == here.back(); there.removeLast())
        here.removeLast();
    addSourceFolder(here.join('/'));
    model::Frame located = m_frame;
    located.file = file.toStdString();
    showFrame(located);
}

} // namespace clscope::ui
