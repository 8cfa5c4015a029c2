#pragma once

#include "ui/state/debug_request.h"
#include "ui/state/page.h"
#include "ui/state/workspace.h"

#include <QMainWindow>
#include <optional>

namespace clscope::ui {

class Docks;
class FilterBar;
class PageStack;
class SessionFiles;
class SessionTabs;
class StatusLine;
class Tracer;
struct TraceRequest;

class MainWindow : public QMainWindow {
public:
    /// The workspace must outlive the window.
    explicit MainWindow(Workspace& workspace);

    /// A session, or an experiment or a kernel for the lab. Nothing is run. A session opens on `page`.
    void openFile(const QString& file, Page page = Page::Summary);

    /// One after the other. Runs of one program join each other.
    void openFiles(const QStringList& files, Page page = Page::Summary);

    /// Whether what is shown is still being worked out.
    bool isBusy() const;

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Actions {
        QAction *trace, *again, *pause, *stop, *open, *save, *compare, *comparePrevious, *close, *back,
            *forward, *find, *clearFilter, *rename, *note, *bookmark;
        QMenu* exports;
        QList<QAction*> pages;
    };

    /// Where the window goes when a trace starts and ends.
    enum class Landing : std::uint8_t { TimelineThenSummary, SamePage };

    // These are in menus.cpp.
    void makeFileMenu();
    void makeGoMenu();
    void makeViewMenu();
    void makeHelpMenu();
    void makeToolBars();
    void listExports();
    void updateActions();

    void followWorkspace();
    void updateTitle();
    void askAndOpen();
    // These are in opening.cpp.
    void openNextFile();
    void openingEnded(const QString& file, bool opened);
    // These are in running.cpp.
    void askAndTrace(const TraceRequest& suggestion, Landing landing = Landing::TimelineThenSummary);
    /// At once, unless the session is from elsewhere.
    void traceAgain(const TraceRequest& request, Landing landing = Landing::TimelineThenSummary);
    void trace(const TraceRequest& request, Landing landing = Landing::TimelineThenSummary);
    void runInMode(RunMode mode);
    /// What Pause and Stop act on: the live run of the group, whichever run is shown.
    OpenSession& runningSession() const;
    /// Whether the session that is shown was opened or recovered, so that only its file says how it was
    /// traced.
    bool isFromElsewhere() const;
    TraceRequest requestOfSession() const;
    void traceEnded(const OpenSession* session);
    void takeToLab(model::CommandId launch, const QStringList& devices, bool expectsOtherRun);
    // These are in debugging.cpp.
    void debug(const DebugRequest& request);
    void traceForInputs(const DebugRequest& request);
    void traceWithSource(const std::string& oldSource, const std::string& newSource);
    void compareWith(const QString& file);
    void compareWithSession(OpenSession* baseline);
    void closeSessions(const std::vector<OpenSession*>& sessions);

    Workspace& m_workspace;
    PageStack* m_pages;
    FilterBar* m_filter;
    StatusLine* m_status;
    SessionFiles* m_files;
    SessionTabs* m_tabs;
    Tracer* m_tracer;
    Docks* m_docks;
    Actions m_actions{};
    Page m_pageAfterOpening = Page::Summary;
    QStringList m_filesToOpen;    ///< After the one that is being read.
    bool m_mayJoin = false;       ///< Whether one of the files that were asked for together has been opened.
    QStringList m_strangers;      ///< The siblings that turned out not to be its runs.
    QStringList m_siblingsToOpen; ///< The files beside the one last opened that may be its other runs.
    std::optional<DebugRequest>
        m_awaitsInputs; ///< It is opened when the trace that keeps its launch has ended.
    std::optional<Navigation::Place> m_placeToResume; ///< Where the user asked for the trace that runs.
    bool m_steered = false;                           ///< The user has gone somewhere since the trace began.
};

} // namespace clscope::ui
