#include "ui/state/navigation.h"

#include "core/query/counterparts.h"
#include "ui/state/page.h"
#include "ui/state/run_group.h"
#include "ui/state/workspace.h"

namespace clscope::ui {

namespace {
constexpr int sameGestureMilliseconds = 700;
constexpr std::size_t historyLength = 200;

Selection counterpartOf(const Selection& selection, const model::Model& from, const model::Model& to) {
    const auto carry = [&](auto id) {
        const auto other = id ? query::counterpartOf(from, id, to) : id;
        return other ? Selection(other) : Selection();
    };
    if (const auto* finding = std::get_if<FindingId>(&selection))
        return finding->call ? carry(finding->call) : carry(finding->object);
    if (const auto* call = std::get_if<model::CallId>(&selection))
        return carry(*call);
    if (const auto* object = std::get_if<model::ObjectId>(&selection))
        return carry(*object);
    const auto* kernel = std::get_if<model::KernelId>(&selection);
    return kernel ? carry(*kernel) : Selection();
}

/// What a call creates exists only once it has returned.
Nanoseconds cursorAt(const model::Model& model, model::CallId call) {
    return model[call].role() == api::Role::Create ? model.endOf(call) : model[call].start;
}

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

Navigation::Place Navigation::carried(Place place, OpenSession& run) const {
    if (place.run == &run || !place.run)
        return place;
    const model::Model &from = place.run->model(), &to = run.model();
    place.selection = counterpartOf(place.selection, from, to);
    if (place.filter.object)
        place.filter.object = query::counterpartOf(from, place.filter.object, to);
    place.filter.deviceTime.reset();
    // Times mean nothing in another run, so it gets back those that it last had.
    const auto past = m_trail.past | std::views::reverse;
    const auto last = std::ranges::find_if(past, [&](const Place& earlier) { return earlier.run == &run; });
    place.range = last == past.end() ? model::TimeRange() : last->range;
    const auto* call = std::get_if<model::CallId>(&place.selection);
    place.cursor = call ? std::optional(cursorAt(to, *call)) : std::nullopt;
    place.run = &run;
    return place;
}

Navigation::Place Navigation::placeOn(Page page, Run which) const {
    Place here = m_trail.place;
    const model::Model& model = m_workspace.model();
    // Without failed calls there is no such tab, and any errors are among the findings.
    const bool noneFailed = model.failedCalls.empty() && model.failedCommands.empty();
    here.page = page == Page::Failures && noneFailed ? Page::Findings : page;
    const std::optional<RunMode> mode = modeFor(page);
    OpenSession* run = mode && which == Run::Best ? m_workspace.runs().runFor(*mode) : nullptr;
    if (!run)
        return here;
    Place there = carried(here, *run);
    // These pages are asked to show the selection, which only this run may have.
    const bool isLost = there.selection == Selection() && (selectedCall() || selectedObject());
    return isLost && (page == Page::Timeline || page == Page::Calls || page == Page::Objects) ? here : there;
}

void Navigation::moveTo(const Place& place) {
    if (place.run && place.run != m_trail.place.run)
        return static_cast<void>(m_workspace.exchange({place, m_trail.past, m_trail.future}));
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

void Navigation::showPage(Page page, Run run) {
    const Place place = placeOn(page, run);
    if (place.page == m_trail.place.page && place.run == m_trail.place.run)
        return;
    remember(Change::Selected);
    moveTo(place);
}

void Navigation::showRun(OpenSession& run) {
    if (m_trail.place.run == &run)
        return;
    remember(Change::Selected);
    moveTo(carried(m_trail.place, run));
}

void Navigation::resume(const Place& place) {
    if (m_trail.place.run && m_workspace.runs().has(place.run))
        moveTo(carried(place, *m_trail.place.run));
    moveTo(placeOn(page()));
}

void Navigation::startAt(Page page) {
    m_trail.past.clear();
    m_trail.future.clear();
    moveTo(placeOn(page));
    emit pageChanged(m_trail.place.page);
}

void Navigation::select(const Selection& selection) {
    if (selection == m_trail.place.selection)
        return;
    remember(Change::Selected);
    m_trail.place.selection = selection;
    const model::CallId call = selectedCall();
    if (call)
        m_trail.place.cursor = cursorAt(m_workspace.model(), call);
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

void Navigation::forget(const OpenSession& run) {
    for (std::vector<Place>* places : {&m_trail.past, &m_trail.future})
        std::erase_if(*places, [&](const Place& place) { return place.run == &run; });
}

} // namespace clscope::ui
