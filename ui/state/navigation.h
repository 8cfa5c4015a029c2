#pragma once

#include "core/query/filter.h"
#include "ui/state/changes.h"
#include "ui/state/selection.h"

#include <QDeadlineTimer>
#include <QObject>

#include <functional>

namespace clscope::ui {

class Workspace;
enum class Page : std::uint8_t;

/// Where the user is in the session that is shown. Back and Forward restore all of it.
class Navigation : public QObject {
    Q_OBJECT
public:
    struct Place {
        Page page{};
        Selection selection;
        std::optional<Nanoseconds> cursor;
        model::TimeRange range;
        query::Filter filter;
    };
    /// A place and its history. They hold ids, so they belong to one session.
    struct Trail {
        Place place;
        std::vector<Place> past;
        std::vector<Place> future;
    };

    explicit Navigation(const Workspace& workspace) : m_workspace(workspace) {}

    Page page() const { return m_trail.place.page; }
    const Selection& selection() const { return m_trail.place.selection; }
    model::CallId selectedCall() const;     ///< The selected call or the selected finding's; else none.
    model::ObjectId selectedObject() const; ///< The selected object or the selected finding's; else none.
    std::optional<Nanoseconds> cursor() const { return m_trail.place.cursor; }
    model::TimeRange range() const { return m_trail.place.range; } ///< TimeRange{} is the whole session.
    const query::Filter& filter() const { return m_trail.place.filter; }

    void showPage(Page page);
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

    /// Takes up another session's trail, without a signal, and gives the present one. The page stays.
    Trail exchangeTrail(Trail trail);

signals:
    void changed(clscope::ui::Changes changes);
    void pageChanged(clscope::ui::Page page);

private:
    void remember(Change kind);
    void moveTo(const Place& place);
    void travel(std::vector<Place>& from, std::vector<Place>& to);

    const Workspace& m_workspace;
    Trail m_trail;
    Change m_lastMove = Change::Session;
    QDeadlineTimer m_gesture;
    bool m_inOneStep = false;
};

} // namespace clscope::ui
