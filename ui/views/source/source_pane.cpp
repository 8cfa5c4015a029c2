#include "ui/views/source/source_pane.h"

#include "core/model/describe.h"
#include "core/model/details.h"
#include "core/model/program_files.h"
#include "core/model/sites.h"
#include "core/twin/source_files.h"
#include "ui/source/code_editor.h"
#include "ui/source/source_files.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/widgets/panels.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>

#include <QComboBox>
#include <QFileDialog>
#include <QPlainTextEdit>
#include <QSplitter>
#include <QTimer>
#include <QToolButton>

namespace clscope::ui {
namespace {

std::string latestLogOf(const model::ProgramDetails& details) {
    return details.builds.empty() ? "" : details.builds.back().log;
}

/// What the compiler said about the lines of a program's source, and what was found inside its kernels.
std::vector<api::Diagnostic> messagesAbout(const Workspace& workspace, model::ObjectId program) {
    std::vector<api::Diagnostic> messages =
        api::parseBuildLog(latestLogOf(programOf(workspace.model(), program)));
    std::erase_if(messages,
                  [](const api::Diagnostic& said) { return said.line <= 0 || !said.inProgramSource(); });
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
    return messages;
}

} // namespace

SourcePane::SourcePane(Workspace& workspace, QWidget* parent)
    : QWidget(parent), m_workspace(workspace), m_title(new Caption({}, Caption::Style::Muted)),
      m_parts(new QComboBox), m_locate(new QToolButton), m_copyPlace(new QToolButton),
      m_reason(new Caption({}, Caption::Style::Muted)), m_warning(new Banner), m_code(new CodeEditor),
      m_log(new QPlainTextEdit) {
    m_parts->setAccessibleName("File");
    m_parts->setSizeAdjustPolicy(QComboBox::AdjustToContents);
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
            [this] { QApplication::clipboard()->setText(m_place); });
    connect(m_parts, &QComboBox::activated, this, [this](int index) {
        const std::vector<twin::SourceFile>& files = filesOf(m_workspace.model(), m_program);
        showPart(index < std::ssize(files) ? &files[index] : nullptr, 0);
    });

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
    layout->addWidget(m_parts);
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
    for (QWidget* part : std::initializer_list<QWidget*>{m_parts, m_locate, m_copyPlace, m_warning, m_log})
        part->hide();
}

void SourcePane::markLine(int line) {
    m_code->showLine(line);
    // A pane that has just been opened has no size yet, so the line is shown again once it has one.
    QTimer::singleShot(0, this, [this, line] { m_code->showLine(line); });
}

void SourcePane::showFrame(const model::Frame& frame) {
    m_frame = frame;
    const FrameSource source = sourceOf(m_workspace.model(), frame, sourceFolders());
    m_place = source.path + ':' + QString::number(frame.line);
    const QString place =
        QString("%1:%2").arg(QFileInfo(qt(frame.file)).fileName(), QString::number(frame.line)) +
        qt(frame.function.empty() ? "" : " in " + model::functionOf(frame));
    m_title->setToolTip(plainTooltip(source.path));
    if (source.path.isEmpty() && !source.isCarried) {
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
    explain(place, {});
    m_code->setDiagnostics({});
    m_code->setText(source.text);
    markLine(frame.line);
    m_copyPlace->setVisible(!source.path.isEmpty());
    m_locate->setVisible(source.path.isEmpty());
    if (!source.warning.isEmpty())
        m_warning->say(findings::Severity::Warning, source.warning);
    else if (source.isCarried)
        m_warning->say(findings::Severity::Note,
                       QString("These are the lines that the session carries. The file %1.")
                           .arg(source.path.isEmpty() ? "is not on this machine" : "has changed since"));
}

void SourcePane::showProgram(model::ObjectId program, int line) {
    const model::Model& model = m_workspace.model();
    const model::ProgramDetails& details = programOf(model, program);
    m_program = program;
    m_title->setToolTip({});
    explain(qt(nameOf(model, program)),
            details.source ? "" : "It was made from a binary, from IL or by linking, so it has no source.");
    m_log->setPlainText(qt(latestLogOf(details)));
    m_log->setVisible(!m_log->toPlainText().trimmed().isEmpty());
    if (!details.source)
        return;

    for (const api::Diagnostic& message : messagesAbout(m_workspace, program))
        line = line == 0 ? message.line : line;
    const std::vector<twin::SourceFile>& files = filesOf(model, program);
    const twin::SourceFile* shown =
        line == 0 && !files.empty() ? &files.back() : fileOfLine(files, static_cast<std::uint32_t>(line));
    m_parts->clear();
    for (const twin::SourceFile& file : files)
        m_parts->addItem(QFileInfo(qt(file.path)).fileName());
    m_parts->addItem("The whole program");
    m_parts->setCurrentIndex(static_cast<int>(shown ? shown - files.data() : std::ssize(files)));
    m_parts->setVisible(!files.empty() &&
                        !twin::isSameText(std::string(textOf(files[0], *details.source)), *details.source));
    showPart(shown, line);
}

void SourcePane::showPart(const twin::SourceFile* file, int line) {
    const int before = file ? static_cast<int>(file->linesBefore) : 0;
    std::vector<api::Diagnostic> messages = messagesAbout(m_workspace, m_program);
    std::erase_if(messages, [file](const api::Diagnostic& message) {
        return file && !file->holds(static_cast<std::uint32_t>(message.line));
    });
    for (api::Diagnostic& message : messages)
        message.line -= before;
    line = std::max(line - before, 0);

    m_code->showKernelSource(m_workspace.session(), m_program, file ? file->path : "");
    m_code->setDiagnostics(messages);
    markLine(line);
    m_title->setText(qt(file ? model::placeOf({.file = file->path, .line = line})
                             : nameOf(m_workspace.model(), m_program)));
    m_title->setToolTip(file ? plainTooltip(qt(file->path) + ", as the program read it") : QString());
    m_place = file ? qt(file->path) + ':' + QString::number(std::max(line, 1)) : QString();
    m_copyPlace->setVisible(file);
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
