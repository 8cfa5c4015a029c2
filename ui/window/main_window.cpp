#include "ui/window/main_window.h"

#include "ui/state/page.h"
#include "ui/state/sessions.h"

#include "ui/trace/tracer.h"
#include "ui/views/compare/compare_view.h"
#include "ui/views/debugger/debugger_view.h"
#include "ui/views/lab/lab_view.h"
#include "ui/views/start/start_view.h"

#include "ui/window/banners.h"
#include "ui/window/docks.h"
#include "ui/window/filter_bar.h"
#include "ui/window/pages.h"
#include "ui/window/run_chooser.h"
#include "ui/window/session_files.h"
#include "ui/window/session_tabs.h"
#include "ui/window/status_line.h"

#include <QApplication>
#include <QBoxLayout>
#include <QDropEvent>
#include <QFileInfo>
#include <QMimeData>
#include <QScreen>
#include <QSettings>

namespace clscope::ui {

namespace {

QStringList droppedFiles(const QDropEvent& event) {
    QStringList files;
    for (const QUrl& url : event.mimeData()->urls())
        if (QFileInfo(url.toLocalFile()).isFile())
            files << url.toLocalFile();
    return files;
}

} // namespace

MainWindow::MainWindow(Workspace& workspace)
    : m_workspace(workspace), m_pages(new PageStack(workspace)), m_filter(new FilterBar(workspace)),
      m_status(new StatusLine(workspace)), m_files(new SessionFiles(workspace, *m_status, *this)),
      m_tabs(new SessionTabs(workspace, this)), m_tracer(new Tracer(workspace, this)),
      m_docks(new Docks(workspace, *this)) {

    setWindowIcon(QIcon(":/clscope.svg"));
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    setStatusBar(m_status);
    setCentralWidget(new QWidget);
    auto* layout = new QVBoxLayout(centralWidget());
    layout->setContentsMargins({});
    layout->setSpacing(0);
    auto* top = new QHBoxLayout;
    top->setSpacing(0);
    top->addWidget(m_tabs, 1);
    top->addWidget(new RunChooser(workspace));
    layout->addLayout(top);
    layout->addWidget(new Banners(workspace));
    layout->addWidget(m_pages, 1);

    makeFileMenu();
    makeGoMenu();
    makeViewMenu();
    makeHelpMenu();
    makeToolBars();
    followWorkspace();
    qApp->installEventFilter(this);

    auto& start = m_pages->view<StartView>(Page::Start);
    connect(&start, &StartView::traceChosen, m_actions.trace, &QAction::trigger);
    connect(&start, &StartView::openChosen, this, &MainWindow::askAndOpen);
    connect(&start, &StartView::fileChosen, this, [this](const QString& file) { openFile(file); });
    connect(&start, &StartView::programChosen, this, [this](const TraceRequest& request) { trace(request); });
    connect(&start, &StartView::exampleChosen, this, [this](const QString& experiment) {
        m_workspace.navigation().showPage(Page::Lab);
        m_pages->view<LabView>(Page::Lab).openExample(experiment);
    });

    const QSize usual(1366, 768);
    resize(usual);
    const QSize room = screen()->availableSize();
    const bool cramped = room.width() <= usual.width() || room.height() <= usual.height();
    // The offscreen platform's screen is small, and means nothing.
    if (!restoreGeometry(QSettings().value("geometry").toByteArray()) && cramped &&
        QApplication::platformName() != "offscreen")
        setWindowState(Qt::WindowMaximized);
    m_docks->save("initial");
    m_docks->restore("last");
    updateActions();
    updateTitle();
}

void MainWindow::followWorkspace() {
    connect(m_tabs, &SessionTabs::closeChosen, this, &MainWindow::closeSessions);
    connect(m_tabs, &SessionTabs::baselineChosen, this, &MainWindow::compareWithSession);
    connect(m_files, &SessionFiles::stateChanged, m_tabs, &SessionTabs::refresh);
    connect(&m_workspace.sessions(), &Sessions::listChanged, this, &MainWindow::updateActions);
    connect(m_tracer, &Tracer::printed, m_docks, &Docks::showOutput);
    connect(m_files, &SessionFiles::stateChanged, this, &MainWindow::updateActions);
    connect(m_files, &SessionFiles::stateChanged, this, &MainWindow::updateTitle);
    connect(&m_workspace, &Workspace::labRequested, this, &MainWindow::takeToLab);
    connect(&m_workspace, &Workspace::runRequested, this, &MainWindow::runInMode);
    connect(&m_workspace, &Workspace::repeatRequested, this, [this] { traceAgain(requestOfSession()); });
    connect(&m_workspace, &Workspace::debugRequested, this, &MainWindow::debug);
    connect(&m_workspace, &Workspace::inputsRequested, this, &MainWindow::traceForInputs);
    connect(&m_workspace, &Workspace::traceAsDeviceRequested, this, [this](const QString& choice) {
        TraceRequest request = recentTraces().value(0);
        request.asDevice = choice.toStdString();
        askAndTrace(request);
    });
    connect(&m_workspace, &Workspace::rerunRequested, this, &MainWindow::traceWithSource);
    connect(&m_workspace.sessions(), &Sessions::liveEnded, this, &MainWindow::traceEnded);
    connect(&m_workspace.navigation(), &Navigation::pageChanged, this, [this] {
        m_steered = true;
        updateActions();
    });
    connect(&m_workspace, &Workspace::changed, this, [this](Changes changes) {
        m_steered |= changes.testAnyFlags(Change::Selected | Change::Range | Change::Filtered);
        if (m_workspace.session().kind() == SessionKind::None &&
            infoOf(m_workspace.navigation().page()).needsSession)
            m_workspace.navigation().startAt(Page::Start);
        updateActions();
        updateTitle();
    });
    connect(&m_workspace.sessions(), &Sessions::openingEnded, this, &MainWindow::openingEnded);
}

void MainWindow::updateTitle() {
    const OpenSession& session = m_workspace.session();
    setWindowTitle(session.title().isEmpty()
                       ? "clscope"
                       : session.title() +
                             (std::ranges::any_of(m_workspace.runs().runs, &OpenSession::isUnsaved)
                                  ? " (unsaved)"
                                  : "") +
                             " – clscope");
}

bool MainWindow::isBusy() const {
    return m_workspace.isBusy() || !m_filesToOpen.isEmpty() || !m_siblingsToOpen.isEmpty() ||
           (m_pages->hasMade(Page::Debugger) && m_pages->view<DebuggerView>(Page::Debugger).isBusy()) ||
           (m_pages->hasMade(Page::Lab) && !m_pages->view<LabView>(Page::Lab).isIdle());
}

void MainWindow::askAndOpen() {
    openFiles(m_files->askForFilesToOpen());
}

void MainWindow::compareWith(const QString& file) {
    if (file.isEmpty())
        return;
    m_workspace.navigation().showPage(Page::Compare);
    m_pages->view<CompareView>(Page::Compare).compareWith(file);
}

void MainWindow::compareWithSession(OpenSession* baseline) {
    m_workspace.navigation().showPage(Page::Compare);
    m_pages->view<CompareView>(Page::Compare).compareWith(*baseline);
}

void MainWindow::closeSessions(const std::vector<OpenSession*>& sessions) {
    if (m_files->confirmLoss(sessions))
        for (OpenSession* session : sessions)
            m_workspace.sessions().close(*session);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    const bool labAgrees = !m_pages->hasMade(Page::Lab) || m_pages->view<LabView>(Page::Lab).confirmClose();
    event->setAccepted(labAgrees && m_files->confirmLoss(m_workspace.sessions().all()));
    if (labAgrees && !event->isAccepted() && m_pages->hasMade(Page::Lab))
        m_pages->view<LabView>(Page::Lab).cancelClose();
    QSettings().setValue("geometry", saveGeometry());
    m_docks->save("last");
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(!droppedFiles(*event).isEmpty());
}

/// The file is opened later, since a question asked inside a drop would freeze the program that it came from.
void MainWindow::dropEvent(QDropEvent* event) {
    QTimer::singleShot(0, this, [this, files = droppedFiles(*event)] {
        const QFileInfo file(files.value(0));
        if (file.isExecutable() && !QStringList{"clscope", "toml", "cl"}.contains(file.suffix().toLower()))
            askAndTrace({{}, {file.filePath()}, file.path()});
        else
            openFiles(files);
    });
}

/// Handles the mouse's own Back and Forward buttons, whichever widget is under the pointer.
bool MainWindow::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() != QEvent::MouseButtonPress || !watched->isWidgetType() ||
        static_cast<QWidget*>(watched)->window() != this)
        return false;
    const Qt::MouseButton button = static_cast<QMouseEvent*>(event)->button();
    if (button == Qt::BackButton)
        m_workspace.navigation().goBack();
    else if (button == Qt::ForwardButton)
        m_workspace.navigation().goForward();
    return button == Qt::BackButton || button == Qt::ForwardButton;
}

} // namespace clscope::ui
