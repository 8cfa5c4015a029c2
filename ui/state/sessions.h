#pragma once

#include "ui/state/run_group.h"
#include "ui/state/work_folder.h"

#include <QTimer>

#include <list>
#include <stop_token>

namespace clscope::model {
class Loader;
}

namespace clscope::ui {

/// The sessions that are open in the window. The workspace shows one; each other group keeps its place.
class Sessions : public QObject {
    Q_OBJECT
public:
    explicit Sessions(Workspace& workspace);
    ~Sessions() override;

    const std::vector<OpenSession*>& all() const { return m_all; } ///< The oldest first.
    OpenSession* find(const QString& file) const;
    const std::list<RunGroup>& groups() const { return m_groups; } ///< The oldest first.
    /// An empty group for a session that is not open.
    RunGroup& groupOf(const OpenSession* session);
    /// The run to compare a session with: of the latest earlier group that is not the lab's, and in the same
    /// mode if it has one. Or none.
    OpenSession* previous(const OpenSession& session) const;
    /// Moves the session that is shown into another's group.
    void join(const OpenSession& sibling);

    /// Reads a file in the background, and shows it once that has succeeded. A file that is still being
    /// recorded is followed. It takes the place of an earlier reading of the same file, unless that has
    /// unsaved notes. If it `mayJoin`, it joins the runs that are shown if it is theirs.
    void open(const QString& file, bool mayJoin = false);
    /// Reads a file in the background, and adds it to the runs that are shown. Drops it if it is not theirs.
    void openBeside(const QString& file);
    void cancelOpening();
    bool wasOpeningCancelled() const { return m_opening.stop_requested(); }
    bool isOpening() const { return m_progressPoll.isActive(); }

    /// A fresh path for `clscope record -o`, in a private folder that goes with the workspace.
    QString newSessionPath();
    /// Shows a session as it is written; the file need not exist yet. `stop` is what the Stop button does.
    /// A session of the lab takes the place of the lab's previous one.
    OpenSession& follow(const QString& file, SessionKind kind, std::function<void()> stop = {},
                        const QString& title = {});
    /// Reads the rest of `file` and ends its live session, if that is still open.
    void recorderEnded(const QString& file);

    /// Leaves the unsaved traces for the next window to recover. For an ending at which nobody could be
    /// asked.
    void keepUnsavedTraces();
    /// How many traces earlier windows left. They are this window's to recover or discard from now on.
    std::size_t findOrphanedTraces();
    /// Opens them as unsaved traces.
    void recoverOrphanedTraces();
    void discardOrphanedTraces();

    /// Runs of its group that were unloaded are first read again, in the background.
    void show(OpenSession& session);
    /// Asks nothing. If it was shown, its neighbour is shown instead.
    void close(OpenSession& session);

    /// Sessions that are not shown are unloaded, the oldest first, until they hold at most this many calls.
    void setHiddenCallLimit(std::size_t calls) { m_hiddenCallLimit = calls; }
    bool isBusy() const;

signals:
    void opening(const QString& file, double progress);
    void openingEnded(const QString& file, bool opened); ///< Of open().
    void liveEnded(clscope::ui::OpenSession* session);
    void listChanged();

private:
    /// What reading a file gave: a finished model, or the loader of a file that still grows.
    struct Reading {
        std::shared_ptr<const model::Model> model;
        std::shared_ptr<model::Loader> growing;
    };

    static Reading readFile(const QString& file, const std::stop_token& stop, std::atomic<double>& progress);
    bool belongsToShown(const Reading& reading) const;
    /// `use` runs on success, and gives what openingEnded() then says.
    void read(const QString& file, std::function<bool(const Reading&)> use);
    void add(OpenSession* session, const QString& title, OpenSession* replaced);
    void bringForward(OpenSession* session);
    void discard(OpenSession& session);
    void unloadSurplus();

    Workspace& m_workspace;
    std::vector<OpenSession*> m_all;
    std::list<RunGroup> m_groups;
    RunGroup m_noGroup;
    std::size_t m_hiddenCallLimit = 20'000'000;

    std::stop_source m_opening{std::nostopstate};
    QString m_openingFile;
    std::shared_ptr<std::atomic<double>> m_progress;
    QTimer m_progressPoll;
    std::optional<WorkFolder> m_scratch;
    std::vector<std::unique_ptr<WorkFolder>> m_orphans;
    int m_pathCount = 0;
};

} // namespace clscope::ui
