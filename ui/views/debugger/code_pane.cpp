#include "ui/views/debugger/code_pane.h"

#include "core/base/files.h"
#include "core/base/words.h"
#include "core/debug/state.h"
#include "ui/state/text.h"
#include "ui/state/workspace.h"
#include "ui/views/debugger/value_editor.h"
#include "ui/widgets/panels.h"
#include "ui/widgets/panes.h"

#include <QDesktopServices>
#include <QFileDialog>
#include <QHBoxLayout>
#include <QMenu>
#include <QToolButton>
#include <QUrl>

#include <algorithm>

namespace clscope::ui {
namespace {

constexpr int restMilliseconds = 600;

/// What a line wrote matters more than what it read, and there may be room for only one.
ValueEditor::LineValues valuesOfLine(const debug::Trace& trace, std::vector<std::size_t> records) {
    constexpr std::size_t mostValues = 16;
    std::erase_if(records, [&](std::size_t record) {
        return argumentOf(trace, record) && trace.tables().variables[trace[record].variable].isFollowed;
    });
    std::ranges::stable_sort(records, {}, [&](std::size_t record) {
        return std::pair(!trace[record].isFault, isLoad(trace, record));
    });
    records.resize(std::min(records.size(), mostValues));
    ValueEditor::LineValues values;
    for (const std::size_t record : records) {
        values.text += (values.text.isEmpty() ? "" : ";  ") + qt(describeRecord(trace, record));
        values.step = std::max<std::uint64_t>(values.step, trace[record].step);
        values.isFault |= trace[record].isFault;
    }
    return values;
}

} // namespace

CodePane::CodePane(DebugControl& control, Workspace& workspace)
    : m_control(control), m_workspace(workspace), m_editor(new ValueEditor),
      m_title(new Caption({}, Caption::Style::Muted)),
      m_revert(flatButton("Revert", "Go back to the kernel that was recorded",
                          [this] {
                              m_rest.stop();
                              m_isTyped = false;
                              m_file.reset();
                              m_control.step([](Travel& travel) { travel.edit({}); });
                          })),
      m_restore(flatButton("Restore my edit", "Put back what you last typed into this source",
                           [this] { m_editor->setText(m_edits.at(m_text)); })),
      m_save(
          flatButton("Write to file", "Put the edit into the kernel's own file", [this] { writeToFile(); })),
      m_run(flatButton("Run the program with it",
                       "Trace the whole program again, with the edited kernel in place of its own",
                       [this] { runProgram(); })),
      m_open(flatButton("Open in editor", "Open the kernel's file in your own editor",
                        [this] { QDesktopServices::openUrl(QUrl::fromLocalFile(qt(document()->path))); })) {
    m_editor->setAccessibleName("Kernel source");
    m_editor->setAutoIndent(true);
    m_editor->setIndentationsUseTabs(false);
    m_editor->onValueClick = [this](std::uint64_t step) {
        m_control.jump([step](Travel& travel) {
            travel.goTo(positionAt(*travel.replay(), travel.scene().position.trace->item(), step));
        });
    };
    stack(*this, {titleStrip(m_title, {m_restore, m_revert, m_save, m_run, m_open}), divider(), m_editor},
          m_editor);
    setFocusProxy(m_editor);
    makeMenu();

    m_rest.setSingleShot(true);
    m_rest.setInterval(restMilliseconds);
    connect(&m_rest, &QTimer::timeout, this, &CodePane::applyEdit);
    connect(m_editor, &QsciScintilla::textChanged, this, [this] {
        if (!m_file || (!m_isTyped && m_editor->text() == qt(m_text)))
            return;
        m_isTyped = true;
        m_editor->showValues({}, 0);
        m_revert->show();
        m_restore->hide();
        for (const debug::Document& recorded : m_control.scene().recordedSource->documents)
            if (recorded.name == m_file)
                m_edits[recorded.text] = m_editor->text();
        m_rest.start();
    });
    connect(&control, &DebugControl::sceneChanged, this, &CodePane::showScene);
    connect(&control, &DebugControl::lineRefused, this, [this](const twin::Line& line, const QString& why) {
        const int number = static_cast<int>(line.number);
        if (m_isTyped && !hasPendingEdit() && line.file == m_file)
            m_editor->showValues({{number, {.text = why, .isFault = true}}}, number);
    });
}

void CodePane::makeMenu() {
    m_editor->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(m_editor, &QWidget::customContextMenuRequested, this, [this](QPoint point) {
        if (!m_editor->hasSelectedText())
            m_editor->SendScintilla(
                QsciScintilla::SCI_GOTOPOS,
                m_editor->SendScintilla(QsciScintilla::SCI_POSITIONFROMPOINT, point.x(), point.y()));
        QMenu* menu = m_editor->createStandardContextMenu();
        menu->setAttribute(Qt::WA_DeleteOnClose);
        QAction* first = menu->insertSeparator(menu->actions().value(0));
        const auto add = [&](const QString& text, const std::function<void()>& act) {
            auto* action = new QAction(text, menu);
            connect(action, &QAction::triggered, this, act);
            menu->insertAction(first, action);
        };
        add("Run to this line", [this] { runToChosenLine(debug::Direction::Forwards); });
        add("Run back to this line", [this] { runToChosenLine(debug::Direction::Backwards); });
        add("All work-items at this line", [this] { emit everyItemRequested(); });
        menu->popup(m_editor->viewport()->mapToGlobal(point));
    });
}

const debug::Document* CodePane::document() const {
    const DebugScene& scene = m_control.scene();
    return scene.source && m_file ? &scene.source->document(*m_file) : nullptr;
}

debug::SourceLine CodePane::chosenLine() const {
    int line = 0, column = 0;
    m_editor->getCursorPosition(&line, &column);
    return {m_file, static_cast<std::uint32_t>(line + 1)};
}

void CodePane::runToChosenLine(debug::Direction direction) {
    m_control.jump([line = chosenLine(), direction](Travel& travel) {
        const debug::Position& from = travel.scene().position;
        const std::optional<debug::Position> found =
            runTo(*travel.replay(), from,
                  debug::linesAt(from.trace->tables(), line.file.value_or(""), line.number), direction);
        if (!found)
            throw Error("this work-item does not run line " + std::to_string(line.number) +
                        (direction == debug::Direction::Forwards ? " after this step" : " before this step"));
        travel.goTo(*found);
    });
}

void CodePane::showScene() {
    const DebugScene& scene = m_control.scene();
    if (!scene.position.trace) {
        m_rest.stop();
        m_isTyped = false;
        m_file.reset();
        return;
    }
    showLineOf(scene.focus ? scene.focus->record : scene.position.record());
}

void CodePane::showLineOf(std::size_t record) {
    const DebugScene& scene = m_control.scene();
    const twin::Line& line = scene.position.trace->lineOf(record);
    // The file that is being edited stays in view until the user steps again.
    const bool isTyping = m_isTyped && m_file &&
                          std::ranges::count(scene.source->documents, *m_file, &debug::Document::name) > 0;
    const debug::Document& shown = scene.source->document(isTyping ? *m_file : line.file);
    if (isTyping && m_editor->text() != qt(shown.text))
        return;
    m_isTyped = false;
    const bool isAnother = m_file != shown.name || m_editor->text() != qt(shown.text);
    m_text = shown.text;
    if (isAnother) {
        m_file.reset();
        m_editor->setText(qt(m_text));
    }
    m_file = shown.name;
    m_editor->dimLines(shown.deadLines);

    const int current = line.file == shown.name ? static_cast<int>(line.number) : 0;
    m_editor->markLine(current);
    // What led to a value lies above its line.
    constexpr double shareAboveValue = 0.9;
    if (std::exchange(m_launch, scene.launch->command) != scene.launch->command && !isTyping)
        m_editor->setFirstVisibleLine(0);
    if (!isTyping)
        m_editor->revealLine(current, scene.focus ? shareAboveValue : 0.5);
    showValues(current);
    m_title->setText(qt(shown.title()) + (scene.isEdited ? ", edited" : ""));
    m_title->setToolTip(plainTooltip(qt(shown.path)));
    m_restore->setVisible(!scene.isEdited && m_edits.contains(m_text) && m_edits[m_text] != qt(m_text));
    m_revert->setVisible(scene.isEdited);
    m_save->setVisible(scene.isEdited);
    m_save->setText(shown.path.empty() ? "Save as…" : "Write to file");
    m_run->setVisible(scene.isEdited && !scene.isOfExperiment);
    m_open->setVisible(!shown.path.empty());
}

void CodePane::showValues(int current) {
    const debug::Position& position = m_control.scene().position;
    std::map<int, ValueEditor::LineValues> values;
    for (auto& [index, records] : latestRunsOfLines(*position.trace, position.step))
        if (const twin::Line& line = position.trace->tables().lines[index]; line.file == m_file)
            if (ValueEditor::LineValues own = valuesOfLine(*position.trace, std::move(records));
                !own.text.isEmpty())
                values[static_cast<int>(line.number)] = std::move(own);
    m_editor->showValues(std::move(values), current);
}

void CodePane::applyEdit() {
    emit edited();
    m_control.slide([file = m_file.value_or(""), text = m_editor->text().toStdString()](Travel& travel) {
        const DebugScene& scene = travel.scene();
        const debug::KernelSource source = scene.source->withEdit(file, text);
        const bool isAsRecorded = std::ranges::equal(source.documents, scene.recordedSource->documents, {},
                                                     &debug::Document::text, &debug::Document::text);
        travel.edit(isAsRecorded ? std::nullopt : std::optional(source));
    });
}

void CodePane::writeToFile() try {
    const DebugScene& scene = m_control.scene();
    if (document()->path.empty()) {
        const QString file = QFileDialog::getSaveFileName(
            this, "Save the edited source", qt(scene.launch->kernel) + ".cl", "OpenCL C (*.cl)");
        if (!file.isEmpty())
            writeFile(file.toStdString(), m_editor->text().toStdString());
        return;
    }
    for (const debug::Document& now : scene.source->documents) {
        debug::Document onDisk = scene.recordedSource->document(now.name);
        if (m_written.contains(now.path))
            onDisk.text = m_written[now.path];
        const std::string text = now.name == m_file ? m_editor->text().toStdString() : now.text;
        if (now.path.empty() || text == onDisk.text)
            continue;
        writeBack(onDisk, text);
        m_written[now.path] = text;
        emit m_workspace.notice(findings::Severity::Note, "Wrote " + qt(now.path) + '.');
    }
} catch (const Error& error) {
    emit m_workspace.notice(findings::Severity::Error, sentence(error.what()));
}

void CodePane::runProgram() {
    m_control.ask(
        [](Travel& travel) { return replacementFor(*travel.scene().recordedSource, *travel.replay()); },
        [this](const std::pair<std::string, std::string>& texts) {
            emit m_workspace.rerunRequested(texts.first, texts.second);
        },
        [this](const QString& why) { emit m_control.failed(why); });
}

} // namespace clscope::ui
