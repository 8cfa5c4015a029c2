#include "ui/state/navigation.h"

#include "ui/state/workspace.h"

namespace clscope::ui {

namespace {
constexpr int sameGestureMilliseconds = 700;
constexpr std::size_t historyLength = 200;
} // namespace

model::CallId Navigation::selectedCall() const {
    if (const auto* finding = std::get_if<FindingId>(&selection()))
        return finding->call;
    const auto* call = std::get_if<model::CallId>(&selection());
    return call ? *call : model::CallId();
}

model::ObjectId Navigation::selectedObject() const {
    if (const auto* finding = std::get_if<FindingId>(&selection()))
        return finding->object;
    const auto* object = std::get_if<model::ObjectId>(&selection());
    return object ? *object : model::ObjectId();
}

/// Typing a filter or dragging a range is one step of the history, however many changes it makes.
void Navigation::remember(Change kind) {
    if (m_inOneStep)
        return;
    const bool continuous = kind == Change::Range || kind == Change::Filtered;
    if (!continuous || kind != m_lastMove || m_gesture.hasExpired())
        m_trail.past.push_back(m_trail.place);
    if (m_trail.past.size() > historyLength)
        m_trail.past.erase(m_trail.past.begin());
    m_trail.future.clear();
    m_lastMove = kind;
    m_gesture.setRemainingTime(sameGestureMilliseconds);
}

void Navigation::inOneStep(const std::function<void()>& moves) {
    remember(Change::Selected);
    const bool outer = std::exchange(m_inOneStep, true);
    moves();
    m_inOneStep = outer;
}

void Navigation::moveTo(const Place& place) {
    const Place old = std::exchange(m_trail.place, place);
    Changes changes;
    changes.setFlag(Change::Selected, old.selection != place.selection);
    changes.setFlag(Change::Cursor, old.cursor != place.cursor);
    changes.setFlag(Change::Range, old.range != place.range);
    changes.setFlag(Change::Filtered, old.filter != place.filter);
    if (changes)
        emit changed(changes);
    if (old.page != place.page)
        emit pageChanged(place.page);
}

void Navigation::showPage(Page page) {
    if (page == m_trail.place.page)
        return;
    remember(Change::Selected);
    m_trail.place.page = page;
    emit pageChanged(page);
}

void Navigation::startAt(Page page) {
    m_trail.past.clear();
    m_trail.future.clear();
    m_trail.place.page = page;
    emit pageChanged(page);
}

void Navigation::select(const Selection& selection) {
    if (selection == m_trail.place.selection)
        return;
    remember(Change::Selected);
    m_trail.place.selection = selection;
    const model::CallId call = selectedCall();
    const model::Model& model = m_workspace.model();
    // What a call creates exists only once it has returned.
    if (call)
        m_trail.place.cursor =
            model[call].role() == api::Role::Create ? model.endOf(call) : model[call].start;
    emit changed(call ? Change::Selected | Change::Cursor : Change::Selected);
}

void Navigation::setCursor(std::optional<Nanoseconds> time) {
    if (std::exchange(m_trail.place.cursor, time) != time)
        emit changed(Change::Cursor);
}

void Navigation::setRange(model::TimeRange range) {
    if (range == m_trail.place.range)
        return;
    remember(Change::Range);
    m_trail.place.range = range;
    emit changed(Change::Range);
}

void Navigation::setFilter(const query::Filter& filter) {
    if (filter == m_trail.place.filter)
        return;
    remember(Change::Filtered);
    m_trail.place.filter = filter;
    emit changed(Change::Filtered);
}

void Navigation::travel(std::vector<Place>& from, std::vector<Place>& to) {
    if (from.empty())
        return;
    to.push_back(m_trail.place);
    const Place place = std::move(from.back());
    from.pop_back();
    m_gesture = {};
    moveTo(place);
}

void Navigation::goBack() {
    travel(m_trail.past, m_trail.future);
}

void Navigation::goForward() {
    travel(m_trail.future, m_trail.past);
}

Navigation::Trail Navigation::exchangeTrail(Trail trail) {
    trail.place.page = page();
    m_gesture = {};
    return std::exchange(m_trail, std::move(trail));
}

} // namespace clscope::ui
