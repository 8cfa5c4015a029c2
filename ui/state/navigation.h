#pragma once

#include "core/query/filter.h"
#include "ui/state/changes.h"
#include "ui/state/selection.h"

#include <QDeadlineTimer>
#include <QObject>
#include <QPointer>

#include <functional>

namespace clscope::ui {

class OpenSession;
class Workspace;
enum class Page : std::uint8_t;

/// Where the user is in the runs that are shown. Back and Forward restore all of it.
class Navigation : public QObject {
    Q_OBJECT
public:
    struct Place {
        Page page{};
        Selection selection;
        std::optional<Nanoseconds> cursor;
        model::TimeRange range;
        query::Filter filter;
        QPointer<OpenSession> run; ///< The ids and times are of this run.
    };
    /// A place and its history. They belong to one group of runs.
    struct Trail {
        Place place;
        std::vector<Place> past;
        std::vector<Place> future;
    };

    /// Which run of the group a page shows: the one that suits it, or the one that is shown now.
    enum class Run : std::uint8_t { Best, This };

    explicit Navigation(Workspace& workspace) : m_workspace(workspace) {}

    const Place& place() const { return m_trail.place; }
    Page page() const { return m_trail.place.page; }
    const Selection& selection() const { return m_trail.place.selection; }
    model::CallId selectedCall() const;     ///< The selected call or the selected finding's; else none.
    model::ObjectId selectedObject() const; ///< The selected object or the selected finding's; else none.
    std::optional<Nanoseconds> cursor() const { return m_trail.place.cursor; }
    model::TimeRange range() const { return m_trail.place.range; } ///< TimeRange{} is the whole session.
    const query::Filter& filter() const { return m_trail.place.filter; }

    void showPage(Page page, Run run = Run::Best);
    /// Goes to another run of the group, with the selection and the filter where they have counterparts
    /// there.
    void showRun(OpenSession& run);
    /// Takes up a place of another run of the group, as far as this run has it.
    void resume(const Place& place);
    void startAt(Page page); ///< Shows the page as the beginning of the history.
    /// Also moves the cursor to a selected call or finding.
    void select(const Selection& selection);
    void setCursor(std::optional<Nanoseconds> time);
    void setRange(model::TimeRange range);
    void setFilter(const query::Filter& filter);
    /// Makes several of the above one step of the history.
    void inOneStep(const std::function<void()>& moves);

    bool canGoBack() const { return !m_trail.past.empty(); }
    bool canGoForward() const { return !m_trail.future.empty(); }
    void goBack();
    void goForward();

    /// Drops the history's places in a run that is being closed.
    void forget(const OpenSession& run);

signals:
    void changed(clscope::ui::Changes changes);
    void pageChanged(clscope::ui::Page page);

private:
    friend class Workspace;

    Place carried(Place place, OpenSession& run) const;
    Place placeOn(Page page, Run which = Run::Best) const;
    void remember(Change kind);
    void moveTo(const Place& place);
    void travel(std::vector<Place>& from, std::vector<Place>& to);

    Workspace& m_workspace;
    Trail m_trail;
    Change m_lastMove = Change::Session;
    QDeadlineTimer m_gesture;
    bool m_inOneStep = false;
};

} // namespace clscope::ui
