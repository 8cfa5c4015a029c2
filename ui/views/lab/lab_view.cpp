#include "ui/views/lab/lab_view.h"

#include "core/compare/data_trace.h"
#include "core/lab/examples.h"
#include "core/lab/printing/printing.h"
#include "core/model/describe.h"
#include "core/model/launch_numbers.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/state/workspace.h"
#include "ui/views/lab/buffer_form.h"
#include "ui/views/lab/buffers_panel.h"
#include "ui/views/lab/device_choice.h"
#include "ui/views/lab/experiment_files.h"
#include "ui/views/lab/kernel_editor.h"
#include "ui/views/lab/outcomes.h"
#include "ui/views/lab/run_log.h"
#include "ui/views/lab/runs.h"
#include "ui/views/lab/step_form.h"
#include "ui/views/lab/steps_panel.h"
#include "ui/views/lab/tune_form.h"
#include "ui/views/lab/variants_panel.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/panels.h"
#include "ui/widgets/panes.h"

#include <QFileDialog>
#include <QMenu>
#include <QSplitter>
#include <QToolBar>
#include <QToolButton>

namespace clscope::ui {

/// The code and its setup are on the left, and what comes of them is on the right.
struct LabView::Parts {
    Parts(Workspace& shared, LabView& view)
        : workspace(shared), files(document, view), runs(document, shared, *log) {}

    Workspace& workspace;
    LabDocument document;
    RunLog* log = new RunLog;
    ExperimentFiles files;
    LabRuns runs;
    lab::Baseline lastRun;
    std::shared_ptr<const lab::Experiment> debugged;

    /// It stays the same object while the experiment does, so that the debugger need not run it again.
    std::shared_ptr<const lab::Experiment> toDebug() {
        if (!debugged || *debugged != document.experiment())
            debugged = std::make_shared<lab::Experiment>(document.experiment());
        return debugged;
    }
    bool dividerMoved = false;

    Banner* draftOffer = new Banner;
    Caption* title = new Caption({}, Caption::Style::Heading);
    KernelEditor* editor = new KernelEditor(document);
    StepsPanel* steps = new StepsPanel(document, workspace);
    BufferForm* bufferForm = new BufferForm(document);
    TimingForm* timingForm = new TimingForm(document);
    TuneForm* tuneForm = new TuneForm(document);
    TabbedPane* setup = new TabbedPane;
    QSplitter* left = new QSplitter(Qt::Vertical);
    QToolButton* pin = nullptr;

    OutcomeStrip* outcome = new OutcomeStrip;
    BuffersPanel* buffers = new BuffersPanel(document, workspace);
    VariantsPanel* variants = new VariantsPanel(document, workspace);
    TabbedPane* results = new TabbedPane;
    QWidget* page = new QWidget;
};

LabView::LabView(Workspace& workspace, QWidget* parent)
    : QWidget(parent), m_parts(std::make_unique<Parts>(workspace, *this)) {
    layOut();
    connectRuns();
    connectBuffers();
    m_parts->files.openNew();
    offerDraft();
}

LabView::~LabView() {
    // The panels refer to the document, and must not hear from one another as they go.
    for (QObject* part : m_parts->page->findChildren<QObject*>())
        part->blockSignals(true);
    delete m_parts->page;
}

void LabView::layOut() {
    Parts& parts = *m_parts;
    parts.pin =
        flatButton("Pin last run", "Make the last run's time the baseline that gains are measured from",
                   [this] { pinLastRun(); });
    parts.setup->addPage("Steps", parts.steps, parts.steps->controls());
    parts.setup->addPage("Buffer", parts.bufferForm);
    parts.setup->addPage("Timing", parts.timingForm, {parts.pin});
    parts.setup->addPage("Tune", parts.tuneForm);
    parts.results->addPage("Output", parts.buffers, parts.buffers->controls());
    parts.results->addPage("Variants", parts.variants, parts.variants->controls());
    parts.results->addPage("Log", parts.log);

    parts.left->addWidget(parts.editor);
    parts.left->addWidget(parts.setup);
    parts.left->setChildrenCollapsible(false);
    parts.left->setSizes({1000, 1000});
    connect(parts.left, &QSplitter::splitterMoved, parts.page, [&] { parts.dividerMoved = true; });
    auto* right = new QWidget;
    stack(*right, {parts.outcome, parts.results}, parts.results);
    auto* halves = new QSplitter;
    halves->addWidget(parts.left);
    halves->addWidget(right);
    halves->setChildrenCollapsible(false);
    halves->setSizes({10'000, 10'000});
    stack(*parts.page, {parts.draftOffer, makeToolBar(), halves}, halves);
    stack(*this, {parts.page}, parts.page);
    setFocusProxy(parts.editor);
}

QWidget* LabView::makeToolBar() {
    Parts& parts = *m_parts;
    auto* bar = new QToolBar;
    bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    bar->setIconSize({16, 16});
    // The keys work wherever the focus is, while the lab is the page in view.
    const auto make = [&](const QString& text, const QIcon& picture, const QList<QKeySequence>& keys,
                          const QString& help, const std::function<void()>& action) {
        auto* made = new QAction(picture, text, parts.page);
        made->setObjectName(text);
        made->setShortcuts(keys);
        made->setToolTip(help +
                         (keys.isEmpty() ? "" : " (" + keys[0].toString(QKeySequence::NativeText) + ')'));
        connect(made, &QAction::triggered, parts.page, action);
        parts.page->addAction(made);
        return made;
    };
    QAction* run =
        make("Run", icon("run", theme::good()), {QKeySequence("Ctrl+Return"), QKeySequence("Ctrl+Enter")},
             "Run all steps", [this] { runAll(); });
    QAction* step = make("Run next", icon("run-next", theme::good()), {Qt::Key_F10},
                         "Run the next row of the Steps tab alone", [&] {
                             if (fieldsAreValid(false))
                                 parts.runs.runNextStep();
                         });
    QAction* tuning = make("Tune", icon("sweep"), {QKeySequence("Ctrl+Shift+Return")},
                           "Find the fastest of the variants on the Tune tab", [this] { tune(); });
    QAction* profile =
        make("Profile", icon("profile"), {QKeySequence("Ctrl+Shift+P")},
             "Run all steps, measure each line's time and work, and say what bounds the kernel", [&] {
                 if (fieldsAreValid(false))
                     parts.runs.runAll(true);
             });
    QAction* stop = make("Stop", icon("stop"), {QKeySequence("Shift+F5")}, "End the worker at once",
                         [&] { parts.runs.bench().stop(); });
    bar->addActions({run, step, profile, tuning, stop});
    bar->addSeparator();
    bar->addWidget(makeDeviceChoice(parts.document));
    parts.title->setContentsMargins(12, 0, 12, 0);
    parts.title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* middle = new QWidget;
    stack(*middle, {parts.title}, parts.title);
    middle->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    bar->addWidget(middle);

    QAction* save = make("Save", icon("save"), {QKeySequence::Save},
                         "Save the experiment, its source and its results", [&] { parts.files.save(); });
    QToolButton* more = menuButton("Experiment", "Start, open, save or export an experiment");
    menuOf(more).addActions(
        {make("New", icon("lab"), {QKeySequence::New}, "Start a new experiment",
              [&] { parts.files.openNew(); }),
         make("Open…", icon("open"), {QKeySequence::Open}, "Open a .cl file or an experiment",
              [this] {
                  const QString file =
                      QFileDialog::getOpenFileName(this, "Open a kernel or an experiment", {},
                                                   "Kernels and experiments (*.cl *.toml);;All files (*)");
                  if (!file.isEmpty())
                      openExperiment(file);
              }),
         save, make("Save as…", {}, {Qt::CTRL | Qt::SHIFT | Qt::Key_S}, "Save it under another name", [&] {
             parts.files.saveAs();
         })});
    menuOf(more).addSeparator();
    menuOf(more).addActions(
        {make("Export as C…", icon("export"), {}, "Write a C program that does the same without clscope",
              [this] { exportProgram(lab::Language::C); }),
         make("Export as Python…", icon("export"), {},
              "Write a PyOpenCL program that does the same without clscope",
              [this] { exportProgram(lab::Language::Python); })});
    bar->addAction(save);
    bar->addWidget(more);
    make("Find", {}, {QKeySequence::Find}, "", [&] { parts.editor->startFinding(); });

    connect(&parts.runs.bench(), &Bench::busyChanged, bar, [=, &parts] {
        for (QAction* action : {run, step, profile, tuning})
            action->setEnabled(!parts.runs.bench().isBusy());
        stop->setEnabled(!parts.runs.bench().isIdle());
    });
    return bar;
}

void LabView::connectRuns() {
    Parts& parts = *m_parts;
    LabRuns* runs = &parts.runs;
    connect(&parts.document, &LabDocument::edited, parts.page, [this] { showTitle(); });
    connect(
        &parts.document, &LabDocument::restructured, parts.page, [this] { fitEditorToCode(); },
        Qt::QueuedConnection);
    connect(&parts.document, &LabDocument::opened, parts.page, [&] {
        parts.pin->setEnabled(false);
        parts.setup->showPage(parts.steps);
        if (parts.document.results().variants.empty())
            parts.results->showPage(parts.buffers);
        else
            parts.results->showPage(parts.variants);
    });
    connect(&parts.files, &ExperimentFiles::failed, parts.page,
            [&](const QString& reason) { emit parts.workspace.notice(findings::Severity::Error, reason); });

    connect(runs, &LabRuns::outcomeChanged, parts.outcome, &OutcomeStrip::showOutcome);
    connect(runs, &LabRuns::built, parts.editor, &KernelEditor::showBuildLog);
    connect(runs, &LabRuns::built, parts.page, [this] { fitEditorToCode(); }, Qt::QueuedConnection);
    connect(runs, &LabRuns::started, parts.steps, &StepsPanel::clearResults);
    connect(runs, &LabRuns::stepDone, parts.steps, &StepsPanel::showResult);
    connect(runs, &LabRuns::nextStepChanged, parts.steps, &StepsPanel::setNext);
    connect(runs, &LabRuns::memoryChanged, parts.buffers, &BuffersPanel::showMemory);
    connect(runs, &LabRuns::ran, parts.page, [this](const lab::RunResult& result) { showRun(result); });
    connect(parts.variants, &VariantsPanel::applied, parts.page, [this] { runAll(); });
}

void LabView::connectBuffers() {
    Parts& parts = *m_parts;
    LabRuns* runs = &parts.runs;
    const auto fillFromFile = [&](const std::string& buffer, const std::string& fill) {
        parts.runs.fillFromFile(buffer, fill);
        parts.buffers->select(buffer);
        parts.results->showPage(parts.buffers);
    };
    connect(&parts.steps->form(), &StepForm::fileChosen, runs, fillFromFile);
    connect(parts.bufferForm, &BufferForm::fileChosen, runs, fillFromFile);
    connect(parts.bufferForm, &BufferForm::expectationChosen, runs, [this] { runAll(); });
    connect(parts.bufferForm, &BufferForm::renamed, parts.buffers, &BuffersPanel::select);
    connect(parts.buffers, &BuffersPanel::currentChanged, parts.page,
            [&] { parts.bufferForm->showBuffer(parts.buffers->current()); });
    connect(parts.buffers, &BuffersPanel::editRequested, parts.page,
            [&] { parts.setup->showPage(parts.bufferForm); });
    connect(parts.buffers, &BuffersPanel::actionRequested, runs,
            [&](lab::Action action) { parts.runs.perform(action, parts.buffers->current()); });
    connect(parts.buffers, &BuffersPanel::explainRequested, parts.page,
            [&](const DebugRequest::Value& value) {
                emit parts.workspace.debugRequested({.experiment = parts.toDebug(), .value = value});
            });
    connect(parts.buffers, &BuffersPanel::provideRequested, runs, &LabRuns::provide);
    connect(parts.buffers, &BuffersPanel::refillRequested, runs, &LabRuns::refill);
    connect(parts.buffers, &BuffersPanel::saveRequested, parts.page, [this] { saveBuffer(); });
    connect(parts.buffers, &BuffersPanel::expectRequested, parts.page, [&] {
        if (parts.files.keepAsExpected(parts.buffers->current(), *parts.buffers->currentContents()))
            parts.outcome->showOutcome({RunOutcome::Mood::Neutral,
                                        qt(parts.buffers->current()) + " now expects these contents",
                                        {"Later runs and variants are checked against them."}});
    });
}

void LabView::offerDraft() {
    Parts& parts = *m_parts;
    parts.draftOffer->setObjectName("draftOffer");
    if (!parts.files.hasOrphanedDraft())
        return;
    parts.draftOffer->say(
        findings::Severity::Note,
        "The lab had unsaved work when clscope last ended. Closing this message discards it.", "Recover");
    connect(parts.draftOffer, &Banner::actionChosen, parts.page,
            [&] { parts.draftOffer->setVisible(!parts.files.recoverDraft()); });
    connect(parts.draftOffer, &Banner::dismissed, &parts.files, &ExperimentFiles::discardOrphanedDraft);
}

void LabView::showTitle() {
    const lab::Experiment& experiment = m_parts->document.experiment();
    const std::string name = !experiment.title.empty()    ? experiment.title
                             : !experiment.source.empty() ? experiment.source
                             : !experiment.file.empty()   ? experiment.file.filename().string()
                                                          : "New experiment";
    m_parts->title->setText(qt(name) + (m_parts->document.isModified() ? " •" : ""));
    m_parts->title->setToolTip(plainTooltip(experiment.file.c_str()));
}

void LabView::showRun(const lab::RunResult& result) {
    Parts& parts = *m_parts;
    const lab::Experiment& experiment = parts.document.experiment();
    parts.buffers->selectOutput();
    const lab::StepResult* profiled = slowestProfiledStep(result);
    parts.editor->showProfile(profiled ? profiled->profile : std::nullopt);
    if (result.steps.empty())
        return;
    const lab::StepResult& last = result.steps.back();
    if (result.steps.size() == 1 || !last.failure.empty())
        parts.steps->select(static_cast<int>(last.index));
    const bool printed = !std::ranges::all_of(result.steps, &std::string::empty, &lab::StepResult::printed);
    if (printed || (!last.failure.empty() && !last.findings.empty()))
        parts.results->showPage(parts.log);
    else
        parts.results->showPage(parts.buffers);

    const std::optional<lab::Measurement> time = lab::timedStepOf(experiment, result);
    parts.pin->setEnabled(time && time->repeated);
    if (time)
        parts.lastRun = {(qt(experiment.steps[std::min(last.index, experiment.steps.size() - 1)].kernel) +
                          ' ' + qt(experiment.options))
                             .trimmed()
                             .toStdString(),
                         time->median()};
}

/// Short code leaves its room to the setup, unless the user has placed the divider.
void LabView::fitEditorToCode() {
    Parts& parts = *m_parts;
    const int total = parts.left->height();
    const int height = std::clamp(parts.editor->wantedHeight(), total * 35 / 100, total * 55 / 100);
    if (!parts.dividerMoved && isVisible())
        parts.left->setSizes({height, total - height});
}

bool LabView::fieldsAreValid(bool forTuning) {
    Parts& parts = *m_parts;
    // Until the code is built, the launch's fields may be those of another kernel.
    std::vector<std::pair<LabForm*, QWidget*>> forms{{parts.timingForm, parts.timingForm}};
    if (parts.runs.isBuilt()) {
        forms.emplace_back(parts.bufferForm, parts.bufferForm);
        if (!forTuning) // A size may name a -D value that only the sweep gives.
            forms.emplace_back(&parts.steps->form(), parts.steps);
    }
    if (forTuning)
        forms.emplace_back(parts.tuneForm, parts.tuneForm);
    for (const auto& [form, page] : forms) {
        if (form->problem().isEmpty())
            continue;
        parts.setup->showPage(page);
        form->focusProblem();
        parts.outcome->showOutcome({RunOutcome::Mood::Failed, "It did not run", {form->problem()}});
        return false;
    }
    return true;
}

void LabView::tune() {
    Parts& parts = *m_parts;
    parts.tuneForm->takeNewDefines();
    if (!fieldsAreValid(true))
        return;
    parts.results->showPage(parts.variants);
    if (!parts.document.experiment().sweep.empty())
        return parts.runs.sweep();
    parts.runs.whenBuilt([&parts] {
        parts.tuneForm->suggestValues();
        parts.setup->showPage(parts.tuneForm);
        parts.outcome->showOutcome(
            {RunOutcome::Mood::Neutral,
             "Choose the values to try",
             {"The Tune tab has suggestions. Change them as you like, then press Tune again."}});
    });
}

void LabView::pinLastRun() {
    m_parts->document.restructure(
        [this](lab::Experiment& experiment) { experiment.baseline = m_parts->lastRun; });
}

void LabView::saveBuffer() {
    const data::SharedArray contents = m_parts->buffers->currentContents();
    if (!contents)
        return emit m_parts->workspace.notice(findings::Severity::Note,
                                              "The selected buffer has no contents to save yet.");
    const QString path =
        QFileDialog::getSaveFileName(this, "Save the buffer", qt(m_parts->buffers->current()) + ".npy",
                                     "NumPy, CSV and PNG files (*.npy *.csv *.png);;Raw bytes (*)");
    if (!path.isEmpty())
        m_parts->runs.saveBuffer(contents, path);
}

void LabView::exportProgram(lab::Language language) {
    if (!fieldsAreValid(false))
        return;
    const bool inC = language == lab::Language::C;
    const QString path = QFileDialog::getSaveFileName(
        this, "Export a host program", inC ? "host.c" : "host.py", inC ? "C (*.c)" : "Python (*.py)");
    if (!path.isEmpty())
        m_parts->runs.exportProgram(language, path);
}

void LabView::openExperiment(const QString& path) {
    m_parts->files.open(path);
}

void LabView::openExample(const QString& path) {
    if (m_parts->files.open(path) && !lab::isLesson(m_parts->document.experiment()))
        runAll();
}

void LabView::openCapturedLaunch(model::CommandId launch, const QStringList& devices, bool expectsOtherRun) {
    std::vector<std::string> names;
    for (const QString& device : devices)
        names.push_back(device.toStdString());
    const std::shared_ptr<const model::Model> model = m_parts->workspace.session().sharedModel();
    const std::shared_ptr<const compare::DataTrace> other =
        expectsOtherRun ? m_parts->workspace.otherRun.data : nullptr;
    std::map<std::string, std::string> expected;
    if (const auto* same =
            other ? other->find(nameOf(*model, launch), launchNumberOf(*model, launch)) : nullptr)
        for (const compare::DataTrace::Memory& memory : same->memory)
            if (std::optional<std::string> bytes =
                    memory.after ? other->bytesOf(*memory.after) : std::nullopt)
                expected[memory.parameter] = std::move(*bytes);
    if (m_parts->files.openCapturedLaunch(*model, launch, names, expected) && !names.empty())
        tune();
}

void LabView::runAll() {
    if (fieldsAreValid(false))
        m_parts->runs.runAll();
}

bool LabView::confirmClose() {
    return m_parts->files.confirmClose();
}

void LabView::cancelClose() {
    m_parts->files.keepDraft();
}

bool LabView::isIdle() const {
    return m_parts->runs.isIdle();
}

} // namespace clscope::ui
