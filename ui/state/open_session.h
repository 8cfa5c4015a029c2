#pragma once

#include "core/session/attachments.h"
#include "ui/state/changes.h"
#include "ui/state/selection.h"

#include <QObject>

#include <functional>
#include <memory>
#include <set>

namespace clscope::ui {

class BackgroundTask;
class Feed;

enum class SessionKind : std::uint8_t {
    None,  ///< The empty session that stands in while none is open.
    File,  ///< Opened from a file.
    Trace, ///< Traced from this window.
    Lab    ///< Of the lab's worker.
};

/// One session that is open in the window: its model, its findings, and its growth while it is recorded.
///
/// The model has no lock. A live one grows on the GUI thread, and only while no BackgroundTask is reading
/// it, so the GUI thread and tasks may both read it freely. Keep ids between events, not references.
class OpenSession : public QObject {
    Q_OBJECT
public:
    OpenSession();
    /// A finished session that has been read from `file`.
    OpenSession(std::shared_ptr<const model::Model> model, QString file);
    /// Follows `file` through `feed` as it is written. `stop` is what the Stop button does.
    OpenSession(QString file, Feed feed, SessionKind kind, std::function<void()> stop);
    ~OpenSession() override;

    const model::Model& model() const { return *m_model; }
    std::shared_ptr<const model::Model> sharedModel() const { return m_model; }
    const std::vector<findings::Finding>& findings() const { return m_results.findings; }
    const findings::Coverage& coverage() const { return m_results.coverage; }
    const findings::Analysis& analysis() const { return m_results; }
    const findings::Finding* finding(const FindingId& id) const;
    bool isAnalyzed() const { return m_analyzed; } ///< Until then, no findings does not mean no mistakes.
    SessionKind kind() const { return m_kind; }
    const QString& file() const { return m_file; }
    const QString& title() const { return m_title; } ///< "run.clscope", "solver, run 3", "Lab"
    void setTitle(const QString& title) { m_title = title; }
    bool isLive() const { return m_live != nullptr; }
    bool isBusy() const { return m_runningTasks + m_dueTasks > 0; }

    /// A whole copy has been saved there. It has the notes and bookmarks, or the user chose to leave them
    /// out.
    void markSaved(const QString& path, const model::Attachments& carried);
    /// Whether the copy that was last saved has that part, or else the file that was opened.
    bool hasStored(session::Part part) const;
    /// Whether closing it would lose a trace, a note or a bookmark.
    bool isUnsaved() const;

    /// Gives up the model of a finished session that is not shown, to save memory. Its file stays.
    void unload();
    void reload(std::shared_ptr<const model::Model> model);
    bool isLoaded() const { return m_loaded; }
    bool canStop() const; ///< False for a recording that was started outside the window.

    /// Calls an object by this name from now on, also when the session is next opened. An empty one undoes
    /// that.
    void rename(model::ObjectId object, const QString& name);

    /// What the file carries, and what the user and the program have added since.
    const model::Attachments& attachments() const { return m_attachments; }
    void setNotes(std::vector<model::UserNote> notes);
    void setBookmarks(std::vector<model::Bookmark> bookmarks);
    void addOutput(std::string_view text, bool toStandardError) {
        m_attachments.output.append(text, toStandardError);
    }

    /// Asks the program of a live session to end.
    void stop();
    /// Nothing writes the file any more, so the session ends once the rest has been read.
    void recorderEnded();
    /// Stops following and analysing, before the session is destroyed.
    void close();

signals:
    void changed(clscope::ui::Changes changes);
    void liveEnded();
    void closing();
    void failed(const QString& reason);

private:
    friend class BackgroundTask;
    struct Live;

    void advance();
    void analyze();
    void dropModel();
    void takeAttachments();
    void restoreNames();
    void applyName(model::ObjectId object, const QString& name);

    std::shared_ptr<const model::Model> m_model;
    findings::Analysis m_results;
    bool m_analyzed = false;
    SessionKind m_kind = SessionKind::None;
    bool m_loaded = true;
    QString m_file;
    QString m_title;
    model::Attachments m_attachments;
    std::optional<std::set<session::Part>> m_savedParts; ///< None until it is saved.
    bool m_hasNewNotes = false;
    int m_runningTasks = 0; ///< On a worker thread.
    int m_dueTasks = 0;     ///< Waiting for their turn.
    std::unique_ptr<Live> m_live;
    std::unique_ptr<BackgroundTask> m_analysis;
};

} // namespace clscope::ui
