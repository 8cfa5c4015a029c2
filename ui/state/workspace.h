#pragma once

#include "core/findings/finding.h"
#include "ui/rows/filter.h"

#include <QObject>

#include <functional>
#include <memory>
#include <variant>

namespace clscope::ui {

class Feed;
class Job;

enum class Page : std::uint8_t {
    Start,
    Summary,
    Findings,
    Timeline,
    Calls,
    Objects,
    Memory,
    Kernels,
    Transfers,
    Errors,
    Compare,
    Lab,
    Devices
};

/// Names a finding in a way that outlasts the re-analysis of a growing session.
struct FindingId {
    std::string rule;
    model::CallId call;
    model::ObjectId object;

    static FindingId of(const findings::Finding& finding) {
        return {finding.rule, finding.call, finding.object};
    }
    bool operator==(const FindingId&) const = default;
};

/// A command is selected by its call.
using Selection = std::variant<std::monostate, model::CallId, model::ObjectId, model::KernelId, FindingId>;

enum class Origin : std::uint8_t { None, File, Trace, Lab };

enum class Change : std::uint8_t {
    Session = 1, ///< Another model: every id is void. The other changes are implied, and set too.
    Growth = 2,  ///< A live session has new rows or has ended. At most ten times a second.
    Findings = 4,
    Selected = 8,
    Cursor = 16,
    Range = 32,
    Filtered = 64,
};
Q_DECLARE_FLAGS(Changes, Change)
Q_DECLARE_OPERATORS_FOR_FLAGS(Changes)

/// What all views share: the session, and where the user is in it. Views talk to this, never to each other.
///
/// The model has no lock. A live one grows on the GUI thread, and only while no Job is reading it, so the
/// GUI thread and jobs may both read it freely. Keep ids between events, not references.
class Workspace : public QObject {
    Q_OBJECT
public:
    explicit Workspace(QObject* parent = nullptr);
    ~Workspace() override;

    // The session.
    const model::Model& model() const { return *m_model; } ///< Empty while origin() is None.
    std::shared_ptr<const model::Model> sharedModel() const { return m_model; }
    const std::vector<findings::Finding>& findings() const { return m_findings; }
    const findings::Finding* finding(const FindingId& id) const;
    bool isAnalyzed() const { return m_analyzed; } ///< Until then, no findings does not mean no mistakes.
    Origin origin() const { return m_origin; }
    const QString& file() const { return m_file; }
    bool isLive() const { return m_feed != nullptr; }
    bool isBusy() const; ///< A file is being opened, or a Job is due or running.

    /// Reads a finished session in the background. The present one stays until that has succeeded.
    void open(const QString& file);
    void cancelOpening();
    /// Shows a model that is already loaded.
    void adopt(std::shared_ptr<const model::Model> model, const QString& file);
    void close();

    /// A fresh path for `clscope record -o`, in a private folder that goes with the workspace.
    QString newSessionPath();
    /// Shows a session as it is written; the file need not exist yet. `stop` is what the Stop button does.
    void follow(const QString& file, Origin origin, std::function<void()> stop = {});
    /// Reads the rest of `file` and ends the live session, unless another has taken its place.
    void recorderEnded(const QString& file);
    void stop();
    /// Ask before open() or follow(): the user may want to keep a trace that was not saved.
    bool mayReplaceSession() const { return !m_replaceGuard || m_replaceGuard(); }
    void setReplaceGuard(std::function<bool()> guard) { m_replaceGuard = std::move(guard); }

    // Where the user is. Back and Forward restore all of it.
    Page page() const { return m_place.page; }
    const Selection& selection() const { return m_place.selection; }
    model::CallId selectedCall() const;     ///< The selected call or the selected finding's; else none.
    model::ObjectId selectedObject() const; ///< Likewise.
    std::optional<Nanoseconds> cursor() const { return m_place.cursor; }
    model::TimeRange range() const { return m_place.range; } ///< TimeRange{} is the whole session.
    const Filter& filter() const { return m_place.filter; }

    void showPage(Page page);
    void startAt(Page page); ///< Shows it as the beginning of the history.
    /// Also moves the cursor to a selected call or finding.
    void select(const Selection& selection);
    void setCursor(std::optional<Nanoseconds> time);
    void setRange(model::TimeRange range);
    void setFilter(const Filter& filter);
    /// Makes several of the above one step of the history.
    void inOneStep(const std::function<void()>& moves);

    bool canGoBack() const { return !m_past.empty(); }
    bool canGoForward() const { return !m_future.empty(); }
    void goBack();
    void goForward();

signals:
    void sessionEnding(); ///< The model is about to be replaced.
    void changed(clscope::ui::Changes changes);
    void pageChanged(clscope::ui::Page page);
    void opening(const QString& file, double progress);
    void openingEnded(const QString& file, bool opened);
    void liveEnded();

    // Requests to the window, which any view may emit.
    void notice(clscope::findings::Severity severity, const QString& plainText); ///< Shown as a banner.
    void sourceRequested(const clscope::session::Frame& frame);
    void programRequested(clscope::model::ObjectId program, int line); ///< Its source; the line may be 0.
    void labRequested(clscope::model::CommandId launch); ///< Capture it if need be, and open it in the lab.

private:
    friend class Job;

    struct Place {
        Page page = Page::Start;
        Selection selection;
        std::optional<Nanoseconds> cursor;
        model::TimeRange range;
        Filter filter;
    };
    struct Private;

    void replaceSession(std::shared_ptr<const model::Model> model, const QString& file, Origin origin);
    void advance();
    void analyze();
    void remember(Change kind);
    void moveTo(const Place& place);
    void travel(std::vector<Place>& from, std::vector<Place>& to);

    std::shared_ptr<const model::Model> m_model;
    std::vector<findings::Finding> m_findings;
    bool m_analyzed = false;
    Origin m_origin = Origin::None;
    QString m_file;
    std::unique_ptr<Feed> m_feed;
    std::function<void()> m_stop;
    std::function<bool()> m_replaceGuard;
    Place m_place;
    std::vector<Place> m_past;
    std::vector<Place> m_future;
    int m_readers = 0; ///< Jobs on a worker thread.
    int m_dueJobs = 0; ///< Jobs that wait for their turn.
    std::unique_ptr<Private> m_private;
};

} // namespace clscope::ui
