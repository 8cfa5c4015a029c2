#include "ui/views/lab/lab_view.h"

#include "core/base/error.h"
#include "ui/state/detected_devices.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/state/workspace.h"
#include "ui/views/lab/buffer_form.h"
#include "ui/views/lab/buffer_list.h"
#include "ui/views/lab/experiment_files.h"
#include "ui/views/lab/kernel_editor.h"
#include "ui/views/lab/measure_form.h"
#include "ui/views/lab/run_log.h"
#include "ui/views/lab/runs.h"
#include "ui/views/lab/step_form.h"
#include "ui/views/lab/steps_panel.h"
#include "ui/views/lab/sweep_panel.h"
#include "ui/views/lab/viewer/buffer_viewer.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/panels.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFileDialog>
#include <QMenu>
#include <QSplitter>
#include <QTabWidget>
#include <QToolBar>
#include <QToolButton>

namespace clscope::ui {
namespace {

QSplitter* splitBetween(Qt::Orientation orientation, const QList<QWidget*>& panes, const QList<int>& sizes) {
    auto* splitter = new QSplitter(orientation);
    for (QWidget* pane : panes)
        splitter->addWidget(pane);
    splitter->setChildrenCollapsible(false);
    splitter->setSizes(sizes);
    return splitter;
}

} // namespace

struct LabView::Parts {
    Parts(Workspace& shared, LabView& view)
        : workspace(shared), files(document, view), runs(document, shared, *log) {}

    Workspace& workspace;
    LabDocument document;
    RunLog* log = new RunLog;
    ExperimentFiles files;
    LabRuns runs;
    bool openFailed = false;

    Banner* draftOffer = new Banner;
    Caption* title = new Caption({}, Caption::Style::Heading);
    KernelEditor* editor = new KernelEditor(document);
    StepsPanel* steps = new StepsPanel(document);
    BufferForm* bufferForm = new BufferForm(document);
    MeasureForm* measureForm = new MeasureForm(document);
    QTabWidget* setup = new QTabWidget;
    BufferList* buffers = new BufferList(document);
    BufferViewer* viewer = new BufferViewer;
    SweepPanel* sweep = new SweepPanel;
    QTabWidget* results = new QTabWidget;
    QWidget* page = new QWidget;
};

LabView::LabView(Workspace& workspace, QWidget* parent)
    : QWidget(parent), m_parts(std::make_unique<Parts>(workspace, *this)) {
    Parts& parts = *m_parts;
    parts.setup->setDocumentMode(true);
    parts.results->setDocumentMode(true);
    parts.setup->addTab(parts.steps, "Steps");
    parts.setup->addTab(parts.bufferForm, "Buffer");
    parts.setup->addTab(parts.measureForm, "Measure");
    parts.results->addTab(parts.viewer, "Contents");
    parts.results->addTab(parts.sweep, "Sweep");

    auto* column = new QVBoxLayout(parts.page);
    column->setContentsMargins(6, 0, 6, 4);
    column->setSpacing(2);
    column->addWidget(parts.draftOffer);
    column->addWidget(makeToolBar());
    column->addWidget(
        splitBetween(Qt::Horizontal,
                     {splitBetween(Qt::Vertical, {parts.editor, parts.log}, {4400, 1900}), parts.setup,
                      splitBetween(Qt::Vertical, {parts.buffers, parts.results}, {2200, 4100})},
                     {5100, 2800, 4300}),
        1);
    (new QVBoxLayout(this))->addWidget(parts.page);
    layout()->setContentsMargins({});
    setFocusProxy(parts.editor);

    connectPanels();
    parts.files.openNew();
    offerDraft();
}

LabView::~LabView() {
    // The panels refer to the document, and must not hear from one another as they go.
    for (QObject* part : m_parts->page->findChildren<QObject*>())
        part->blockSignals(true);
    delete m_parts->page;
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
             "Run all steps", [&] { parts.runs.runAll(); });
    QAction* step = make("Step", icon("step"), {Qt::Key_F10}, "Run the next step alone",
                         [&] { parts.runs.runNextStep(); });
    QAction* sweep = make("Sweep", icon("sweep"), {}, "Time the variants named on the Measure tab", [&] {
        parts.results->setCurrentWidget(parts.sweep);
        if (parts.document.experiment().sweep.empty())
            parts.setup->setCurrentWidget(parts.measureForm);
        else
            parts.runs.sweep();
    });
    QAction* stop =
        make("Stop", icon("stop"), {}, "End the worker at once", [&] { parts.runs.bench().stop(); });
    bar->addActions({run, step, sweep, stop});
    bar->addSeparator();
    bar->addWidget(makeDeviceChoice());
    parts.title->setContentsMargins(12, 0, 12, 0);
    parts.title->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    bar->addWidget(parts.title);

    QAction* save = make("Save", icon("save"), {QKeySequence::Save}, "Save the experiment and its source",
                         [&] { parts.files.save(); });
    bar->addActions({make("New", icon("lab"), {QKeySequence::New}, "Start a new experiment",
                          [&] { parts.files.openNew(); }),
                     make("Open…", icon("open"), {QKeySequence::Open}, "Open a .cl file or an experiment",
                          [&] {
                              const QString file = QFileDialog::getOpenFileName(
                                  this, "Open a kernel or an experiment", {},
                                  "Kernels and experiments (*.cl *.toml);;All files (*)");
                              if (!file.isEmpty())
                                  openExperiment(file);
                          }),
                     save});
    auto* saveButton = qobject_cast<QToolButton*>(bar->widgetForAction(save));
    saveButton->setPopupMode(QToolButton::MenuButtonPopup);
    saveButton->setMenu(new QMenu(saveButton));
    saveButton->menu()->addAction(
        make("Save as…", {}, {Qt::CTRL | Qt::SHIFT | Qt::Key_S}, "", [&] { parts.files.saveAs(); }));
    make("Find", {}, {QKeySequence::Find}, "", [&] { parts.editor->startFinding(); });

    connect(&parts.runs.bench(), &Bench::busyChanged, bar, [=, &parts] {
        for (QAction* action : {run, step, sweep})
            action->setEnabled(!parts.runs.bench().isBusy());
        stop->setEnabled(!parts.runs.bench().isIdle());
    });
    return bar;
}

QWidget* LabView::makeDeviceChoice() {
    LabDocument& document = m_parts->document;
    auto* choice = new QComboBox;
    choice->setObjectName("device");
    choice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    choice->setMinimumContentsLength(24);
    choice->setPlaceholderText("Looking for devices…");
    whenDevicesDetected(choice, [choice, &document](const devices::Inventory& inventory) {
        choice->setPlaceholderText("No such device");
        for (const devices::Platform& platform : inventory.platforms)
            for (const devices::Device& device : platform.devices)
                choice->addItem(qt(device.name), qt(device.id));
        const auto showChosen = [choice, &document, inventory] {
            try {
                choice->setCurrentIndex(
                    choice->findData(qt(devices::choose(inventory, document.experiment().device).id)));
            } catch (const Error&) {
                choice->setCurrentIndex(-1); // A run says why.
            }
        };
        connect(&document, &LabDocument::opened, choice, showChosen);
        showChosen();
    });
    connect(choice, &QComboBox::activated, &document, [choice, &document] {
        document.edit([&](lab::Experiment& experiment) {
            experiment.device = choice->currentData().toString().toStdString();
        });
    });
    return choice;
}

void LabView::connectPanels() {
    Parts& parts = *m_parts;
    LabRuns* runs = &parts.runs;
    connect(&parts.document, &LabDocument::edited, parts.page, [this] { showTitle(); });
    connect(&parts.document, &LabDocument::opened, parts.page, [&] {
        parts.sweep->showSweep({});
        parts.setup->setCurrentWidget(parts.steps);
        parts.results->setCurrentWidget(parts.viewer);
    });
    connect(&parts.files, &ExperimentFiles::failed, parts.page,
            [&](const QString& reason) { emit parts.workspace.notice(findings::Severity::Error, reason); });

    connect(runs, &LabRuns::built, parts.editor, &KernelEditor::showBuildLog);
    connect(runs, &LabRuns::started, parts.steps, &StepsPanel::clearResults);
    connect(runs, &LabRuns::stepDone, parts.steps, &StepsPanel::showResult);
    connect(runs, &LabRuns::nextStepChanged, parts.steps, &StepsPanel::setNext);
    connect(runs, &LabRuns::memoryChanged, parts.buffers, &BufferList::showMemory);
    connect(runs, &LabRuns::ran, parts.page, [&] {
        parts.buffers->selectOutput();
        parts.results->setCurrentWidget(parts.viewer);
    });
    connect(&runs->bench(), &Bench::sweepProgressed, parts.sweep, &SweepPanel::showSweep);

    const auto fillFromFile = [&](const std::string& buffer, const std::string& fill) {
        parts.runs.fillFromFile(buffer, fill);
        parts.buffers->select(buffer);
    };
    connect(&parts.steps->form(), &StepForm::fileChosen, runs, fillFromFile);
    connect(parts.bufferForm, &BufferForm::fileChosen, runs, fillFromFile);
    connect(parts.bufferForm, &BufferForm::expectationChosen, runs, &LabRuns::provide);
    connect(parts.bufferForm, &BufferForm::renamed, parts.buffers, &BufferList::select);
    connect(parts.buffers, &BufferList::currentChanged, parts.page,
            [&] { parts.bufferForm->showBuffer(parts.buffers->current()); });
    connect(parts.buffers, &BufferList::shownChanged, parts.page, [this] { showBuffer(); });
    connect(parts.buffers, &BufferList::editRequested, parts.page,
            [&] { parts.setup->setCurrentWidget(parts.bufferForm); });
    connect(parts.buffers, &BufferList::actionRequested, runs,
            [&](lab::Action action) { parts.runs.perform(action, parts.buffers->current()); });
    connect(parts.buffers, &BufferList::provideRequested, runs, &LabRuns::provide);
    connect(parts.buffers, &BufferList::refillRequested, runs, &LabRuns::refill);
    connect(parts.buffers, &BufferList::saveRequested, parts.page, [this] { saveBuffer(); });
}

void LabView::offerDraft() {
    Parts& parts = *m_parts;
    parts.draftOffer->hide();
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

void LabView::showBuffer() {
    const std::string& name = m_parts->buffers->current();
    const lab::BufferStatus* made = m_parts->buffers->memory().find(name);
    if (!made)
        return m_parts->viewer->showBuffer(nullptr, "Press Run to see the buffers' contents.");
    lab::BufferStatus buffer = *made;
    if (const lab::BufferSpec* spec = m_parts->document.experiment().buffer(name))
        buffer.tolerance = spec->tolerance;
    m_parts->viewer->showBuffer(&buffer, "Nothing has written this buffer yet.");
}

void LabView::saveBuffer() {
    const lab::BufferStatus buffer = m_parts->viewer->buffer();
    if (!buffer.contents)
        return m_parts->log->add("The selected buffer has no contents to save yet.", RunLog::Tone::Bad);
    const QString path =
        QFileDialog::getSaveFileName(this, "Save the buffer", qt(buffer.name) + ".npy", dataFileFilter);
    if (!path.isEmpty())
        m_parts->runs.saveBuffer(buffer.contents, path);
}

void LabView::openExperiment(const QString& path) {
    noteOpened(m_parts->files.open(path));
}

void LabView::openCapturedLaunch() {
    noteOpened(m_parts->files.openCapturedLaunch(*m_parts->workspace.session().sharedModel()));
}

/// A runAll() that follows at once was meant for the experiment that did not open, not for the one that
/// stays.
void LabView::noteOpened(bool opened) {
    m_parts->openFailed = !opened;
    QTimer::singleShot(0, this, [this] { m_parts->openFailed = false; });
}

void LabView::runAll() {
    if (!m_parts->openFailed)
        m_parts->runs.runAll();
}

bool LabView::confirmClose() {
    return m_parts->files.confirmClose();
}

bool LabView::isIdle() const {
    return m_parts->runs.isIdle();
}

} // namespace clscope::ui
