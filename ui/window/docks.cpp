#include "ui/window/docks.h"

#include "ui/state/page.h"
#include "ui/trace/output_pane.h"
#include "ui/views/inspector/inspector.h"
#include "ui/views/source/source_pane.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/panels.h"
#include "ui/window/pages.h"

#include "ui/share/notes_pane.h"
#include "ui/state/run_group.h"
#include <QBoxLayout>
#include <QDockWidget>
#include <QMainWindow>
#include <QSettings>
#include <QStackedWidget>
#include <QToolButton>

namespace clscope::ui {

namespace {

/// Calls back when the window manager closes it, as it can while the dock floats.
class ClosableDock : public QDockWidget {
public:
    ClosableDock(const QString& title, QWidget* heading, std::function<void()> closed)
        : QDockWidget(title), m_closed(std::move(closed)) {
        setObjectName(title);
        auto* close = new QToolButton;
        close->setIcon(icon("close"));
        close->setAutoRaise(true);
        close->setAccessibleName("Close " + title);
        connect(close, &QToolButton::clicked, this, m_closed);
        auto* bar = new QWidget;
        auto* layout = new QHBoxLayout(bar);
        layout->setContentsMargins(10, 1, 4, 1);
        layout->addWidget(new Caption(title, Caption::Style::Heading));
        layout->addWidget(heading, 1);
        layout->addWidget(close);
        setTitleBarWidget(bar);
    }

protected:
    void closeEvent(QCloseEvent* event) override {
        QDockWidget::closeEvent(event);
        if (event->spontaneous())
            m_closed();
    }

private:
    std::function<void()> m_closed;
};

} // namespace

Docks::Docks(Workspace& workspace, QMainWindow& window)
    : QObject(&window), m_workspace(workspace), m_window(window), m_sourcePane(new SourcePane(workspace)),
      m_outputs(new QStackedWidget), m_notesPane(new NotesPane(workspace)),
      m_inspector(addPane("Inspector", {"Ctrl+I"}, new Inspector(workspace), new QWidget)),
      m_source(addPane("Source", {"Ctrl+U"}, m_sourcePane, m_sourcePane->makeHeading())),
      m_output(addPane("Output", {"Ctrl+J"}, m_outputs, new QWidget)),
      m_notes(addPane("Notes", {"Ctrl+Shift+M"}, m_notesPane, m_notesPane->makeHeading())) {
    m_outputs->addWidget(new OutputPane);
    window.setDockOptions(QMainWindow::AllowTabbedDocks | QMainWindow::AllowNestedDocks);
    window.setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    window.setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    window.addDockWidget(Qt::RightDockWidgetArea, m_inspector.dock);
    window.addDockWidget(Qt::BottomDockWidgetArea, m_source.dock);
    window.addDockWidget(Qt::BottomDockWidgetArea, m_output.dock);
    window.addDockWidget(Qt::BottomDockWidgetArea, m_notes.dock);
    window.tabifyDockWidget(m_source.dock, m_output.dock);
    window.tabifyDockWidget(m_output.dock, m_notes.dock);

    connect(&workspace.navigation(), &Navigation::pageChanged, this, &Docks::apply);
    connect(&workspace, &Workspace::changed, this, [this](Changes changes) {
        if (changes & Change::Session)
            followSession();
        if (changes & Change::Notes) {
            std::size_t count = 0;
            for (const OpenSession* run : m_workspace.runs().runs)
                count += run->attachments().notes.size() + run->attachments().bookmarks.size();
            if (std::exchange(m_noteCount, count) < count) {
                m_notes.toggle->setChecked(true);
                m_notes.dock->raise();
            }
        }
        // A kernel has a page of its own, which needs the room.
        const Selection& selection = m_workspace.navigation().selection();
        if (changes & Change::Selected && selection != Selection() &&
            !std::holds_alternative<model::KernelId>(selection) && !m_inspectorDismissed)
            m_inspector.toggle->setChecked(true);
        else if (changes & Change::Session)
            m_inspector.toggle->setChecked(false);
    });
    connect(m_inspector.toggle, &QAction::triggered, this, [this](bool on) { m_inspectorDismissed = !on; });
    connect(&workspace, &Workspace::sourceRequested, this, [this](const model::Frame& frame) {
        open(m_source);
        m_sourcePane->showFrame(frame);
    });
    connect(&workspace, &Workspace::programRequested, this, [this](model::ObjectId program, int line) {
        open(m_source);
        m_sourcePane->showProgram(program, line);
    });
    apply();
}

Docks::Pane Docks::addPane(const QString& title, const QKeySequence& key, QWidget* contents,
                           QWidget* heading) {
    auto* toggle = new QAction(icon(title.toLower()), title, this);
    toggle->setCheckable(true);
    toggle->setShortcut(key);
    auto* dock = new ClosableDock(title, heading, [toggle] { toggle->trigger(); });
    dock->setWidget(contents);
    connect(toggle, &QAction::toggled, this, [this, dock] {
        apply();
        dock->raise();
    });
    return {dock, toggle};
}

QList<QAction*> Docks::toggles() const {
    return {m_notes.toggle, m_output.toggle, m_source.toggle, m_inspector.toggle};
}

void Docks::closeSource() {
    m_source.toggle->setChecked(false);
}

void Docks::open(const Pane& pane) {
    if (!infoOf(m_workspace.navigation().page()).hasSourcePane())
        m_workspace.navigation().showPage(Page::Findings);
    pane.toggle->setChecked(true);
    pane.dock->raise();
}

/// It begins with what the session carries.
OutputPane& Docks::outputOf(const OpenSession& session) {
    OutputPane*& pane = m_outputOf[&session];
    if (!pane) {
        m_outputs->addWidget(pane = new OutputPane);
        connect(&session, &OpenSession::closing, this,
                [this, &session] { delete m_outputOf.extract(&session).mapped(); });
        pane->showAll(session.attachments().output);
    }
    return *pane;
}

void Docks::followSession() {
    const OpenSession& session = m_workspace.session();
    if (m_outputOf.contains(&session) || !session.attachments().output.pieces.empty())
        m_outputs->setCurrentWidget(&outputOf(session));
    else
        m_outputs->setCurrentIndex(0);
    m_source.toggle->setChecked(false);
    if (!m_workspace.runs().has(std::exchange(m_followed, &session)))
        m_output.toggle->setChecked(false);
}

void Docks::showOutput(const OpenSession* session, const QString& text, bool toStandardError) {
    if (!m_outputOf.contains(session) && session == &m_workspace.session()) {
        m_outputs->setCurrentWidget(&outputOf(*session));
        m_output.toggle->setChecked(true);
    }
    outputOf(*session).print(text, toStandardError);
}

void Docks::apply() {
    const PageInfo& page = infoOf(m_workspace.navigation().page());
    for (const Pane& pane : {m_inspector, m_source, m_output, m_notes}) {
        const bool fits = pane.dock == m_inspector.dock ? page.filters : page.hasSourcePane();
        pane.toggle->setEnabled(fits);
        pane.dock->setVisible(fits && pane.toggle->isChecked());
    }
}

void Docks::save(const QString& name) const {
    QSettings().setValue("layouts/" + name, m_window.saveState());
}

void Docks::restore(const QString& name) {
    m_window.restoreState(QSettings().value("layouts/" + name).toByteArray());
    apply();
}

} // namespace clscope::ui
