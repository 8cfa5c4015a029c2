#include "ui/views/timeline/canvas.h"

#include "ui/charts/picture.h"

#include <QEvent>
#include <QScrollBar>

namespace clscope::ui::timeline {
using namespace model;

Canvas::Canvas(Workspace& workspace, Camera& camera, QWidget* parent)
    : QAbstractScrollArea(parent), m_workspace(workspace), m_camera(camera), m_marking(workspace),
      m_findingFunctions(workspace), m_findingLoops(workspace), m_matching(workspace), m_lettering(font()) {
    setAccessibleName("Timeline");
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFocusPolicy(Qt::StrongFocus);
    viewport()->setAccessibleName("Timeline");
    viewport()->setMouseTracking(true);
    viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
    addSaveAction(*viewport(), [this](QPaintDevice& device) { drawOn(device); });
    connect(&camera, &Camera::moved, this, &Canvas::invalidate);
}

void Canvas::refresh(Changes changes) {
    const Model& model = m_workspace.model();
    if (changes.testAnyFlags(Change::Session | Change::Growth))
        layOut();
    if (changes & Change::Session) {
        verticalScrollBar()->setValue(0);
        m_camera.reset(model.end, m_workspace.session().isLive());
    } else if (changes & Change::Growth) {
        m_camera.extend(model.end);
    }
    startTasks(changes);
    if (changes & Change::Selected && !m_selecting)
        reveal(focusedItem());
    // Another page leads to a stretch of time by selecting both it and something in it.
    if (const TimeRange range = m_workspace.navigation().range();
        changes.testFlags(Change::Selected | Change::Range) && range != TimeRange())
        m_camera.frame(range);
    invalidate();
}

void Canvas::forget() {
    m_layout = {};
    m_marked = {};
    m_functions.clear();
    m_loops = {};
    m_matches.reset();
    m_scene.reset();
    m_hovered = m_clicked = {};
    m_gesture.reset();
    m_dragged.reset();
}

void Canvas::startTasks(Changes changes) {
    if (changes.testAnyFlags(Change::Session | Change::Growth))
        m_marking.start(
            [](const Model& model, const std::stop_token& stop) { return MarkedCalls(model, stop); },
            [this](MarkedCalls marked) {
                m_marked = std::move(marked);
                invalidate();
            },
            paceFor(changes));
    if (changes.testAnyFlags(Change::Session | Change::Growth))
        m_findingFunctions.start(
            query::hostFunctions,
            [this](std::vector<query::FunctionLevels> functions) {
                m_functions = std::move(functions);
                layOut();
            },
            paceFor(changes));
    if (changes.testAnyFlags(Change::Session | Change::Growth))
        m_findingLoops.start(
            [](const Model& model, const std::stop_token& stop) { return query::findLoops(model, {}, stop); },
            [this](query::Loops loops) {
                m_loops = std::move(loops);
                layOut();
            },
            paceFor(changes));
    if (m_workspace.navigation().filter().empty()) {
        m_matching.cancel();
        m_matches.reset();
    } else if (changes.testAnyFlags(Change::Filtered | Change::Growth)) {
        m_matching.start(
            [lanes = m_layout.lanes(),
             filter = m_workspace.navigation().filter()](const Model& model, const std::stop_token& stop) {
                return MatchingLanes(model, lanes, filter, stop);
            },
            [this](MatchingLanes matches) {
                m_matches = std::move(matches);
                invalidate();
            },
            paceFor(changes));
    }
}

void Canvas::layOut() {
    m_layout.update(m_workspace.model(), m_functions, m_loops, fontMetrics().height());
    const Stage now = stage();
    verticalScrollBar()->setRange(0, std::max(m_layout.height() + 8 - (now.bottom - now.top), 0));
    verticalScrollBar()->setPageStep(now.bottom - now.top);
    verticalScrollBar()->setSingleStep(fontMetrics().height());
    invalidate();
}

Viewport Canvas::timeViewport() const {
    const int names = fontMetrics().horizontalAdvance("requested, touched") + 48;
    return {m_camera.shown().from, m_camera.shown().to, names, std::max(viewport()->width() - names, 1)};
}

Stage Canvas::stage() const {
    return {.workspace = m_workspace,
            .layout = m_layout,
            .marked = m_marked,
            .functions = m_functions,
            .loops = m_loops,
            .matches = m_matches ? &*m_matches : nullptr,
            .viewport = timeViewport(),
            .top = fontMetrics().height() + 4 + markStripHeight,
            .bottom = viewport()->height(),
            .scroll = verticalScrollBar()->value(),
            .arrows = m_arrows,
            .hovered = m_hovered,
            .range = m_dragged.value_or(m_workspace.navigation().range())};
}

const Scene& Canvas::scene() {
    if (!m_scene)
        m_scene = prepare(stage());
    return *m_scene;
}

void Canvas::invalidate() {
    m_scene.reset();
    viewport()->update();
}

void Canvas::drawOn(QPaintDevice& device) {
    QPainter painter(&device);
    draw({painter, stage(), palette(), m_lettering}, scene());
}

void Canvas::paintEvent(QPaintEvent*) {
    drawOn(*viewport());
}

void Canvas::resizeEvent(QResizeEvent*) {
    layOut();
}

void Canvas::changeEvent(QEvent* event) {
    if (event->type() == QEvent::FontChange) {
        m_lettering = Lettering(font());
        layOut();
    }
    QAbstractScrollArea::changeEvent(event);
}

void Canvas::scrollContentsBy(int, int) {
    invalidate();
}

void Canvas::setArrowsShown(bool shown) {
    m_arrows = shown;
    invalidate();
}

void Canvas::fit() {
    if (m_workspace.navigation().range() != TimeRange() && m_camera.frame(m_workspace.navigation().range()))
        return;
    m_camera.moveTo(m_camera.whole());
    m_camera.setFollowing(m_workspace.session().isLive());
}

Item Canvas::focusedItem() const {
    const std::vector<Item> items = selectedItems(m_workspace);
    return std::ranges::count(items, m_clicked) > 0 ? m_clicked : items.empty() ? Item() : items.front();
}

void Canvas::zoomToSelection() {
    const std::vector<Item> items = selectedItems(m_workspace);
    if (items.empty())
        return;
    // A call is framed together with its command, but a finding's call without its object's whole life.
    TimeRange span = spanOf(m_workspace.model(), items.front());
    if (items.size() > 1 && std::holds_alternative<CommandId>(items[1]))
        span.to = std::max(span.to, spanOf(m_workspace.model(), items[1]).to);
    reveal(items.front());
    m_camera.frame(span);
}

/// Scrolls and pans no further than it takes to see the item. The zoom stays.
void Canvas::reveal(const Item& item) {
    const Model& model = m_workspace.model();
    const std::optional<RowKey> key = rowOf(model, item);
    if (!key)
        return;
    m_layout.uncover(model, *key);
    layOut();
    if (const Row* row = m_layout.find(*key)) {
        QScrollBar& bar = *verticalScrollBar();
        bar.setValue(std::min(std::max(bar.value(), row->bottom() + 8 - bar.pageStep()), row->top));
    }
    const TimeRange span = spanOf(model, item);
    const auto [from, to] = m_camera.target();
    if (static_cast<double>(span.to) < from || static_cast<double>(span.from) > to)
        m_camera.pan((static_cast<double>(span.from) - from) / (to - from) - 0.4);
}

void Canvas::selectHere(const Selection& selection, const Item& item) {
    m_clicked = item;
    m_selecting = true;
    m_workspace.navigation().select(selection);
    m_selecting = false;
}

void Canvas::selectNeighbour(int steps) {
    const Model& model = m_workspace.model();
    const Item item = focusedItem();
    const std::optional<RowKey> key = rowOf(model, item);
    const std::optional<Lane> whole = key ? laneOf(model, *key) : std::nullopt;
    if (!whole)
        return m_camera.pan(0.1 * steps);
    const std::optional<Lane> matching = m_matches ? m_matches->laneOf(*key) : std::nullopt;
    const bool amongMatches = matching && neighbourIn(model, *matching, item, 0) == item;
    if (const Item next = neighbourIn(model, amongMatches ? *matching : *whole, item, steps);
        next != Item()) {
        selectHere(selectionOf(model, next), next);
        reveal(next);
    }
}

void Canvas::goToMark(int direction) {
    const Model& model = m_workspace.model();
    // Calls are in time order, so positions among them serve as times.
    std::int64_t here = direction > 0 ? -1 : static_cast<std::int64_t>(model.calls.size());
    if (const CallId selected = m_workspace.navigation().selectedCall())
        here = selected.index();
    else if (const std::optional<Nanoseconds> cursor = m_workspace.navigation().cursor())
        here = static_cast<std::int64_t>(
                   model.calls.partitionPoint([&](const Call& c) { return c.start < *cursor; })) -
               (direction > 0 ? 1 : 0);

    Selection best;
    std::int64_t least = std::numeric_limits<std::int64_t>::max();
    const auto consider = [&](CallId call, const auto& selection) {
        if (const std::int64_t distance = (call.index() - here) * direction;
            call && distance > 0 && distance < least) {
            least = distance;
            best = selection;
        }
    };
    for (const findings::Finding& finding : m_workspace.session().findings())
        consider(finding.call, FindingId::of(finding));
    for (const CallId call : model.failedCalls)
        consider(call, call);
    for (const CommandId command : model.failedCommands)
        consider(model[command].call, model[command].call);
    if (best != Selection())
        m_workspace.navigation().select(best);
}

} // namespace clscope::ui::timeline
