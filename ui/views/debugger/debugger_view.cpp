#include "ui/views/debugger/debugger_view.h"

#include "core/model/launch_numbers.h"
#include "core/model/loader.h"
#include "ui/state/text.h"
#include "ui/views/debugger/code_pane.h"
#include "ui/views/debugger/items_pane.h"
#include "ui/views/debugger/memory_panes.h"
#include "ui/views/debugger/rounds_pane.h"
#include "ui/views/debugger/step_bar.h"
#include "ui/views/debugger/values_pane.h"
#include "ui/widgets/panels.h"
#include "ui/widgets/panes.h"
#include "ui/widgets/rich_text.h"

#include <QHBoxLayout>
#include <QPushButton>
#include <QSplitter>
#include <QStackedWidget>

#include "ui/state/page.h"
#include "ui/state/run_group.h"
#include "ui/widgets/links.h"
#include <set>

namespace clscope::ui {

DebuggerView::DebuggerView(Workspace& workspace, QWidget* parent)
    : View(workspace, parent), m_page(new QWidget), m_bar(new StepBar(m_control, *m_page)),
      m_headline(new RichText(workspace, RichText::Height::Fits)), m_stop(new QPushButton("Stop")),
      m_traceAgain(new QPushButton("Run again to get them")),
      m_links(new RichText(workspace, RichText::Height::Fits)), m_contents(new QStackedWidget),
      m_advice(new Caption({}, Caption::Style::Muted)), m_code(new CodePane(m_control, workspace)) {
    m_advice->setAlignment(Qt::AlignCenter);
    m_advice->setWordWrap(true);
    m_contents->addWidget(m_advice);
    m_contents->addWidget(makePanes());
    auto* foot = new QWidget;
    auto* margins = new QHBoxLayout(foot);
    margins->setContentsMargins(10, 3, 10, 3);
    margins->addWidget(m_links);
    stack(*m_page, {m_bar, makeHeadline(), divider(), m_contents, divider(), foot}, m_contents);
    stack(*this, {m_page}, m_page);

    constexpr int longWaitMilliseconds = 250;
    m_longWait.setSingleShot(true);
    m_longWait.setInterval(longWaitMilliseconds);
    connect(&m_longWait, &QTimer::timeout, this, &DebuggerView::showHeadline);
    connect(&m_control, &DebugControl::busyChanged, this, [this] {
        if (!m_control.isBusy())
            m_longWait.stop();
        else if (!m_longWait.isActive() && m_stop->isHidden())
            m_longWait.start();
        showHeadline();
    });
    connect(&m_control, &DebugControl::failed, this, [this](const QString& why) { m_failure = why; });
    connect(&m_control, &DebugControl::sceneChanged, this, &DebuggerView::showScene);
    connect(&workspace, &Workspace::changed, this, &DebuggerView::dropSubjectIfLeft);
    connect(m_bar, &StepBar::runRequested, m_code, &CodePane::runToChosenLine);
    connect(m_bar, &StepBar::launchTyped, this,
            [this](const QString& launch) { open({m_experiment, launch.toStdString()}); });
    showScene();
}

DebuggerView::~DebuggerView() {
    m_control.disconnect();
    delete m_page; // Its panes refer to the control.
}

QWidget* DebuggerView::makeHeadline() {
    m_headline->setAccessibleName("Explanation");
    m_traceAgain->setObjectName("traceAgain");
    connect(m_headline, &QTextBrowser::anchorClicked, this,
            [this](const QUrl& link) { followLink(link.toString()); });
    connect(m_stop, &QPushButton::clicked, this, [this] { m_control.stop(); });
    connect(m_traceAgain, &QPushButton::clicked, this, [this] {
        if (const std::optional<DebugRequest> request = scene().needsTracing)
            emit workspace().inputsRequested(*request);
    });
    auto* strip = new QWidget;
    // Two lines are the rule, and the source must not jump when there is one.
    strip->setMinimumHeight(2 * fontMetrics().lineSpacing() + 12);
    auto* row = new QHBoxLayout(strip);
    row->setContentsMargins(10, 4, 8, 6);
    row->addWidget(m_headline, 1);
    row->addWidget(m_traceAgain);
    row->addWidget(m_stop);
    m_stop->hide();
    return strip;
}

QWidget* DebuggerView::makePanes() {
    auto* values = new ValuesPane(m_control);
    auto* items = new ItemsPane(m_control, [this] { return m_code->chosenLine(); });
    auto* output = new LaunchOutputPane(m_control);
    auto* tabs = new TabbedPane;
    tabs->addPage("Values", values);
    tabs->addPage("Loop", new RoundsPane(m_control));
    tabs->addPage("Local memory", new LocalMemoryPane(m_control));
    tabs->addPage("All work-items", items);
    tabs->addPage("Output", output);
    m_showValues = [=] { tabs->showPage(values); };
    connect(values, &ValuesPane::frameChosen, m_code, &CodePane::showLineOf);
    connect(m_code, &CodePane::everyItemRequested, items, [=] {
        tabs->showPage(items);
        items->ask();
    });
    connect(m_code, &CodePane::edited, output, [=, this] {
        if (!scene().isEdited)
            tabs->showPage(output);
    });
    auto* halves = new QSplitter;
    halves->addWidget(m_code);
    halves->addWidget(tabs);
    halves->setChildrenCollapsible(false);
    halves->setSizes({6200, 3800});
    return halves;
}

bool DebuggerView::isBusy() const {
    return m_control.isBusy() || m_code->hasPendingEdit();
}

void DebuggerView::open(const DebugRequest& request) {
    const bool isKnown =
        m_hasSubject && request.experiment == m_experiment &&
        (m_experiment || (m_run == &session() && m_knownCommands == model().commands.size()));
    if (request.value)
        m_showValues();
    m_hasSubject = true;
    m_experiment = request.experiment;
    m_run = &session();
    m_knownCommands = model().commands.size();
    if (isKnown)
        m_control.open(request);
    else if (m_experiment)
        m_control.open(request, [experiment = m_experiment](const std::atomic<bool>& stop) {
            return debug::subjectOf(*experiment, stop);
        });
    else if (session().isLive()) // That model grows, so the debugger reads one of its own.
        m_control.open(request, [file = session().file().toStdString()](const std::atomic<bool>& stop) {
            return debug::loadSubject(file, {}, 0, stop);
        });
    else
        m_control.open(request, [model = session().sharedModel()](const std::atomic<bool>&) {
            return debug::Subject{model};
        });
}

/// It keeps its place while another page shows another run of the program.
void DebuggerView::dropSubjectIfLeft() {
    const bool isLeft = isVisible() ? m_run != &session() : !workspace().runs().has(m_run);
    if (!m_hasSubject || m_experiment || !isLeft)
        return;
    m_hasSubject = false;
    m_control.close();
}

void DebuggerView::refresh(Changes changes) {
    dropSubjectIfLeft();
    const bool hasOwnSession =
        session().kind() == SessionKind::File || session().kind() == SessionKind::Trace;
    // A request that comes with the page's showing goes first.
    if (hasOwnSession && !session().isLive() &&
        (!m_hasSubject || (m_experiment && changes & Change::Session && !m_control.isBusy())))
        QTimer::singleShot(0, this, [this, had = m_experiment] {
            if (!m_hasSubject || (had && had == m_experiment))
                openSelectedLaunch();
        });
}

void DebuggerView::openSelectedLaunch() {
    const model::CallId call = navigation().selectedCall();
    const model::CommandId selected = call ? model().commandOf(call) : model::CommandId();
    if (selected && model()[selected].launch)
        return open({.launch = nameOfLaunch(model(), selected)});
    for (const model::CommandId command : model().commands.ids())
        if (model()[command].launch && model()[command].accepted)
            return open({.launch = nameOfLaunch(model(), command)});
}

void DebuggerView::followLink(const QString& link) {
    const QStringList parts = link.section(':', 1).split('/');
    if (link.startsWith("deed:"))
        m_control.jump([index = parts.value(0).toUInt()](Travel& travel) { travel.goToDeed(index); });
    if (link.startsWith("change:"))
        m_control.jump([](Travel& travel) { travel.goToLastChange(); });
    if (!link.startsWith("item:"))
        return;
    m_control.jump([parts](Travel& travel) {
        const debug::Triple item{parts.value(0).toULongLong(), parts.value(1).toULongLong(),
                                 parts.value(2).toULongLong()};
        travel.goTo(parts.size() > 3 ? positionAt(*travel.replay(), item, parts[3].toULongLong())
                                     : sameMomentIn(*travel.replay(), travel.scene().position, item));
    });
}

void DebuggerView::showScene() {
    m_failure.clear();
    const bool isOfSession = scene().launch && !scene().isOfExperiment && m_run == &session() &&
                             scene().launch->command.index() < model().commands.size();
    m_links->setContent(isOfSession
                            ? html::toTheRight(launchLinks(model(), scene().launch->command, Page::Debugger))
                            : QString());
    m_links->parentWidget()->setVisible(isOfSession);
    const bool wasEmpty = m_contents->currentIndex() == 0;
    m_contents->setCurrentIndex(scene().position.trace ? 1 : 0);
    if (wasEmpty && scene().model) {
        std::set<QString> names;
        for (const model::KernelId kernel : scene().model->kernels.ids())
            names.insert(qt((*scene().model)[kernel].name));
        m_bar->offerKernels({names.begin(), names.end()});
    }
    showHeadline();
}

void DebuggerView::showHeadline() {
    const bool waits = m_control.isBusy() && !m_longWait.isActive();
    m_stop->setVisible(waits);
    m_traceAgain->setVisible(scene().needsTracing && !scene().isOfExperiment && !waits);
    QStringList lines{scene().headline, waits                  ? html::span("muted", "Replaying the launch…")
                                        : !m_failure.isEmpty() ? html::span("error", html::text(m_failure))
                                                               : scene().remark};
    lines.removeAll(QString());
    m_headline->setContent(lines.join("<br>"));
    m_advice->setText(m_control.isBusy() || scene().needsTracing
                          ? ""
                          : "Choose a cell or a pixel in Data or in the lab, and then Explain this "
                            "value.\nOr type a kernel's name above, to step through its launch.");
}

} // namespace clscope::ui
