#include "core/base/installation.h"
#include "ui/state/page.h"
#include "ui/state/recent_files.h"
#include "ui/state/sessions.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/trace/tracer.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/links.h"
#include "ui/window/docks.h"
#include "ui/window/filter_bar.h"
#include "ui/window/main_window.h"
#include "ui/window/manual.h"
#include "ui/window/pages.h"
#include "ui/window/session_files.h"
#include "ui/window/session_tabs.h"
#include "ui/window/shortcuts.h"
#include "ui/window/sidebar.h"

#include "ui/widgets/notes.h"
#include <QActionGroup>
#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QLabel>
#include <QLayout>
#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>
#include <QToolBar>
#include <QToolButton>

namespace clscope::ui {

namespace {

QToolBar* fixedToolBar(const QString& name) {
    auto* bar = new QToolBar(name);
    bar->setObjectName(name);
    bar->setMovable(false);
    bar->setIconSize({16, 16});
    return bar;
}

} // namespace

void MainWindow::makeFileMenu() {
    QMenu* menu = menuBar()->addMenu("&File");
    m_actions.trace = menu->addAction(icon("trace"), "&Trace a program…", {"Ctrl+T"}, this,
                                      [this] { askAndTrace(recentTraces().value(0)); });
    m_actions.trace->setIconText("Trace");
    m_actions.again = menu->addAction(icon("again"), "&Run again", {"Ctrl+R"}, this,
                                      [this] { traceAgain(requestOfSession()); });
    m_actions.pause = menu->addAction(icon("pause"), "Pa&use recording", {"F6"}, this, [this] {
        m_tracer->setPaused(runningSession(), !runningSession().model().isSkipping());
    });
    m_actions.stop =
        menu->addAction(icon("stop"), "Sto&p", {"Shift+F5"}, this, [this] { runningSession().stop(); });
    menu->addSeparator();

    m_actions.open = menu->addAction(icon("open"), "&Open…", this, &MainWindow::askAndOpen);
    QMenu* recent = menu->addMenu("Open r&ecent");
    connect(menu, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString& file : recentFiles())
            recent->addAction(QString(file).replace('&', "&&"), this, [this, file] { openFile(file); });
        recent->setEnabled(!recent->isEmpty());
    });
    m_actions.save = menu->addAction(icon("save"), "&Save session…", m_files, &SessionFiles::saveAs);
    m_actions.exports = menu->addMenu("E&xport");
    connect(m_actions.exports, &QMenu::aboutToShow, this, &MainWindow::listExports);
    menu->addSeparator();

    m_actions.compare = menu->addAction(icon("compare"), "&Compare with a session…", this, [this] {
        compareWith(m_files->askForSession("Compare with an earlier session"));
    });
    m_actions.comparePrevious = menu->addAction("Compare with the pre&vious run", this, [this] {
        compareWithSession(m_workspace.sessions().previous(m_workspace.session()));
    });
    menu->addSeparator();
    m_actions.close = menu->addAction("C&lose session", {"Ctrl+W"}, this,
                                      [this] { closeSessions(std::vector(m_workspace.runs().runs)); });
    menu->addAction("&Quit", {"Ctrl+Q"}, this, &QWidget::close);
}

void MainWindow::listExports() {
    QMenu& menu = *m_actions.exports;
    menu.clear();
    for (const exports::FormatInfo& format : exports::formats)
        menu.addAction(qt(format.title) + "…", this, [this, &format] { m_files->exportAs(format); })
            ->setEnabled(m_workspace.session().isAnalyzed() && !m_files->isWriting());
    menu.addSeparator();
    for (QAction* save : findChildren<QAction*>("saveChart"))
        if (const auto* chart = qobject_cast<QWidget*>(save->parent()); chart && chart->isVisible())
            menu.addAction(chart->accessibleName().replace('&', "&&") + " as PNG or PDF…", save,
                           &QAction::trigger);
}

void MainWindow::makeGoMenu() {
    QMenu* menu = menuBar()->addMenu("&Go");
    m_actions.back =
        menu->addAction(icon("back"), "&Back", {"Alt+Left"}, &m_workspace.navigation(), &Navigation::goBack);
    m_actions.forward = menu->addAction(icon("forward"), "&Forward", {"Alt+Right"}, &m_workspace.navigation(),
                                        &Navigation::goForward);
    menu->addSeparator();
    menu->addAction("&Next session", {"Ctrl+PgDown"}, this, [this] { m_tabs->showNeighbour(1); });
    menu->addAction("&Previous session", {"Ctrl+PgUp"}, this, [this] { m_tabs->showNeighbour(-1); });
    menu->addSeparator();
    auto* group = new QActionGroup(this);
    for (const PageInfo& info : allPages()) {
        QAction* action = menu->addAction((info.isInSidebar() ? "" : "    ") + QString(info.title), this,
                                          [this, &info] { m_workspace.navigation().showPage(info.page); });
        action->setCheckable(info.isInSidebar());
        action->setActionGroup(group);
        action->setShortcut({info.shortcut});
        m_actions.pages << action;
    }
}

void MainWindow::makeViewMenu() {
    QMenu* menu = menuBar()->addMenu("&View");
    m_actions.find = menu->addAction(icon("search"), "&Filter", this, [this] {
        if (!infoOf(m_workspace.navigation().page()).filters)
            m_workspace.navigation().showPage(Page::Calls);
        m_filter->focusWords();
    });
    m_actions.clearFilter =
        menu->addAction("&Clear filter and time range", {"Ctrl+Shift+F"}, m_filter, &FilterBar::clearAll);
    m_actions.rename = menu->addAction("&Rename the selected object…", {"F2"}, this, [this] {
        follow(m_workspace, linkToRenaming(m_workspace.navigation().selectedObject()));
    });
    m_actions.note = menu->addAction(icon("notes"), "Add a &note…", {"Ctrl+M"}, this, [this] {
        askForNote(m_workspace, m_workspace.navigation().selection());
    });
    m_actions.bookmark = menu->addAction(icon("bookmark"), "Add a &bookmark…", {"Ctrl+Shift+B"}, this,
                                         [this] { askForBookmark(m_workspace); });
    menu->addSeparator();
    menu->addActions(m_docks->toggles());
    QMenu* layouts = menu->addMenu("&Layout");
    layouts->addAction("&Save", this, [this] { m_docks->save("saved"); });
    layouts->addAction("&Restore", this, [this] { m_docks->restore("saved"); });
    layouts->addAction("Reset to &default", this, [this] { m_docks->restore("initial"); });

    QMenu* themes = menu->addMenu("&Theme");
    auto* group = new QActionGroup(this);
    const QString chosen = QSettings().value("theme", "System").toString();
    for (const auto& [name, scheme] : {std::pair{"System", theme::Scheme::System},
                                       {"Light", theme::Scheme::Light},
                                       {"Dark", theme::Scheme::Dark}}) {
        QAction* action = themes->addAction(name, this, [name = name, scheme = scheme] {
            QSettings().setValue("theme", name);
            theme::apply(scheme);
        });
        action->setCheckable(true);
        action->setActionGroup(group);
        action->setChecked(chosen == name);
        if (action->isChecked())
            theme::apply(scheme);
    }
}

void MainWindow::makeHelpMenu() {
    QMenu* menu = menuBar()->addMenu("&Help");
    menu->addAction("&Manual", {"Shift+F1"}, this, [this] { (new Manual(this))->show(); });
    menu->addAction("&Keyboard shortcuts", {"F1"}, this, [this] {
        QDialog dialog(this);
        dialog.setWindowTitle("Keyboard shortcuts");
        auto* close = new QDialogButtonBox(QDialogButtonBox::Close);
        connect(close, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
        auto* layout = new QVBoxLayout(&dialog);
        layout->setContentsMargins(20, 6, 14, 14);
        layout->addWidget(new QLabel(shortcutSheet(*menuBar(), m_pages->view<QWidget>(Page::Lab),
                                                   m_pages->view<QWidget>(Page::Debugger))));
        layout->addWidget(close);
        dialog.exec();
    });
    menu->addAction("&About clscope", this, [this] {
        QMessageBox::about(
            this, "About clscope",
            "<h3>clscope " + qt(installation::version()) +
                "</h3><p>An inspector and profiler for OpenCL programs.</p><p>This app is built with Qt, "
                "QCustomPlot and QScintilla, and may be passed on under the GNU GPL, version 3.</p>");
    });
}

void MainWindow::makeToolBars() {
    QToolBar* bar = fixedToolBar("Tools");
    bar->addActions({m_actions.back, m_actions.forward});
    bar->addSeparator();
    bar->addActions({m_actions.trace, m_actions.again, m_actions.pause, m_actions.stop});
    bar->addSeparator();
    bar->addActions({m_actions.open, m_actions.save});
    bar->addSeparator();
    bar->addWidget(m_filter);
    bar->addActions(m_docks->toggles());
    m_actions.open->setShortcut(QKeySequence::Open);
    m_actions.save->setShortcut(QKeySequence::Save);
    for (QAction* action : bar->actions() + m_actions.pages)
        if (!action->shortcut().isEmpty())
            action->setToolTip(action->toolTip() + " (" +
                               action->shortcut().toString(QKeySequence::NativeText) + ')');
    for (QAction* action : {m_actions.trace, m_actions.again, m_actions.pause, m_actions.stop})
        static_cast<QToolButton*>(bar->widgetForAction(action))
            ->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    addToolBar(bar);

    QToolBar* side = fixedToolBar("Pages");
    side->layout()->setContentsMargins({});
    side->addWidget(new Sidebar(m_workspace, m_actions.pages));
    addToolBar(Qt::LeftToolBarArea, side);
}

void MainWindow::updateActions() {
    const SessionKind kind = m_workspace.session().kind();
    const bool hasSession = kind != SessionKind::None;
    const bool live = m_workspace.session().isLive();
    m_actions.again->setEnabled(isFromElsewhere() ||
                                !m_tracer->requestOf(m_workspace.session()).command.isEmpty());
    const bool paused = runningSession().isLive() && runningSession().model().isSkipping();
    m_actions.pause->setEnabled(m_tracer->canPause(runningSession()));
    if (const QString word = paused ? "Resume" : "Pause"; word != m_actions.pause->iconText()) {
        m_actions.pause->setText(paused ? "Res&ume recording" : "Pa&use recording");
        m_actions.pause->setIconText(word);
        m_actions.pause->setIcon(icon(paused ? "run" : "pause"));
        m_actions.pause->setToolTip(word + " recording; the program goes on (F6)");
    }
    m_actions.stop->setEnabled(runningSession().canStop());
    m_actions.save->setEnabled(hasSession && !live && !m_files->isWriting());
    m_actions.comparePrevious->setEnabled(m_workspace.sessions().previous(m_workspace.session()) != nullptr);
    m_actions.exports->menuAction()->setEnabled(hasSession);
    for (QAction* action : {m_actions.compare, m_actions.close, m_actions.find, m_actions.clearFilter})
        action->setEnabled(hasSession);
    for (QAction* action : {m_actions.note, m_actions.bookmark})
        action->setEnabled(hasSession && kind != SessionKind::Lab);
    m_actions.rename->setEnabled(static_cast<bool>(m_workspace.navigation().selectedObject()));
    m_actions.back->setEnabled(m_workspace.navigation().canGoBack());
    m_actions.forward->setEnabled(m_workspace.navigation().canGoForward());
    for (int index = 0; const PageInfo& info : allPages()) {
        m_actions.pages[index]->setEnabled(hasSession || !info.needsSession);
        m_actions.pages[index++]->setChecked(info.page == infoOf(m_workspace.navigation().page()).home);
    }
    m_filter->setEnabled(infoOf(m_workspace.navigation().page()).filters);

    // The lab, the data and the list of devices have their own uses for these keys.
    const bool yields = m_workspace.navigation().page() == Page::Lab;
    const bool isTracing = runningSession().isLive() && runningSession().kind() != SessionKind::Lab;
    for (QAction* action : {m_actions.pause, m_actions.stop})
        action->setVisible(!yields || isTracing);
    m_actions.stop->setIconText(yields ? "Stop the program" : "Stop");
    m_actions.stop->setShortcut(yields ? QKeySequence() : QKeySequence("Shift+F5"));
    m_actions.open->setShortcut(yields ? QKeySequence() : QKeySequence::Open);
    m_actions.save->setShortcut(yields ? QKeySequence() : QKeySequence::Save);
    const Page page = m_workspace.navigation().page();
    m_actions.find->setShortcut(yields || page == Page::Devices || page == Page::Data ? QKeySequence()
                                                                                      : QKeySequence::Find);
}

} // namespace clscope::ui
