#include "ui/views/timeline/scene.h"

#include "core/model/lanes.h"
#include "ui/charts/time_groups.h"

namespace clscope::ui::timeline {
using namespace model;

namespace {

/// With more commands than these in view, their phases and arrows would only be a smear.
constexpr std::size_t mostPhases = 300;
constexpr std::size_t mostArrows = 100;
/// How far past the view, or past a command, to look for commands that were already waiting.
constexpr std::size_t phaseLookahead = 128;
constexpr std::size_t dependentLookahead = 1000;

Nanoseconds lengthOfPixels(const Viewport& viewport, double pixels) {
    return std::llround(pixels * viewport.perPixel());
}

void addPhases(const Model& model, const Viewport& viewport, const Column<CommandId>& lane, SceneRow& row) {
    if (row.lane.lastRow - row.lane.firstRow > mostPhases) {
        for (const Box& box : row.lane.boxes)
            if (box.count == 1)
                row.phases.push_back(std::get<CommandId>(box.item));
        return;
    }
    const std::size_t last = std::min(row.lane.lastRow + phaseLookahead, lane.size());
    for (std::size_t index = row.lane.firstRow; index < last; ++index)
        if (model[lane[index]].queued() <= viewport.last())
            row.phases.push_back(lane[index]);
}

void addTicks(const Stage& stage, SceneRow& row) {
    const Model& model = stage.workspace.model();
    const Viewport& viewport = stage.viewport;
    for (const Box& box : row.lane.boxes) {
        if (box.count > 1 || box.span.to - box.span.from < lengthOfPixels(viewport, 8))
            continue;
        const ObjectId object = std::get<ObjectId>(box.item);
        forEachTimeGroup(
            stage.marked.referenceChanges(object), [&](CallId id) { return model[id].start; },
            viewport.first(), std::min(viewport.last(), box.span.to), lengthOfPixels(viewport, 5),
            [&](CallId first, std::size_t count) { row.ticks.push_back({first, count}); });
        if (model[object].releasedBy)
            row.ticks.push_back({model[object].releasedBy});
    }
}

void addThreadMarks(const Stage& stage, ThreadId thread, SceneRow& row) {
    const Model& model = stage.workspace.model();
    const Viewport& viewport = stage.viewport;
    forEachTimeGroup(
        stage.marked.failures(thread), [&](CallId id) { return model[id].start; }, viewport.first(),
        viewport.last(), lengthOfPixels(viewport, 3),
        [&](CallId first, std::size_t) { row.failures.push_back(first); });
    for (const Stall& stall : model.stalls) {
        const TimeRange span{stall.start, stall.start + stall.duration};
        if (stall.thread != thread || span.to < viewport.first() || span.from > viewport.last())
            continue;
        if (!row.stalls.empty() && span.from - row.stalls.back().to < lengthOfPixels(viewport, 1))
            row.stalls.back().to = span.to;
        else
            row.stalls.push_back(span);
    }
}

SceneRow prepareRow(const Stage& stage, const Row& place) {
    const Model& model = stage.workspace.model();
    const Viewport& viewport = stage.viewport;
    const RowKey key = place.key;
    SceneRow row{place};
    row.row.top += stage.top - stage.scroll;
    for (const Series* series : seriesOf(model, key)) {
        row.tracks.push_back(outlineOf(*series, std::max<Nanoseconds>(viewport.first(), 0),
                                       std::min(viewport.last(), model.end), viewport.width / 3));
        row.trackPeak = std::max(row.trackPeak, series->peak().value);
    }

    if (key.kind == RowKind::Functions)
        row.functions = foldVisits(model, stage.functions[key.subject][key.lane], viewport);
    if (key.kind == RowKind::Iterations)
        for (const query::Loop* loop : loopsIn(model, stage.loops, ProcessId(key.subject), key.lane))
            foldIterations(*loop, viewport, row.iterations);
    std::optional<Lane> lane = laneOf(model, key);
    if (lane && stage.matches) {
        row.filteredOut = fold(model, *lane, viewport);
        lane = stage.matches->laneOf(key);
    }
    if (!lane)
        return row;
    row.lane = fold(model, *lane, viewport);
    if (key.kind == RowKind::Queue)
        addPhases(model, viewport, *std::get<const Column<CommandId>*>(*lane), row);
    else if (key.kind == RowKind::Lifetimes)
        addTicks(stage, row);
    else if (key.lane == 0)
        addThreadMarks(stage, ThreadId(key.subject), row);
    return row;
}

/// Where an item is drawn, even if its row is scrolled out of view.
std::optional<QRectF> placeOf(const Stage& stage, const Item& item) {
    const Model& model = stage.workspace.model();
    const std::optional<RowKey> key = rowOf(model, item);
    const Row* row = key ? stage.layout.find(*key) : nullptr;
    if (!row)
        return std::nullopt;
    return SceneRow{*row}.bar(stage.viewport, spanOf(model, item)).translated(0, stage.top - stage.scroll);
}

/// From the end of one command to the start of another, on the edges that face each other.
Arrow dependencyArrow(const QRectF& source, const QRectF& target, bool strong) {
    return {source.top() < target.top() ? source.bottomRight() : source.topRight(),
            source.top() > target.top() ? target.bottomLeft() : target.topLeft(), true, strong};
}

void addArrowsTo(const Stage& stage, CommandId command, bool strong, std::vector<Arrow>& arrows) {
    const Model& model = stage.workspace.model();
    const std::optional<QRectF> target = placeOf(stage, command);
    if (!target)
        return;
    // An arrow from a call that is off screen is drawn only for the selected or hovered command.
    if (const auto call = placeOf(stage, model[command].call);
        call && (strong || call->right() >= stage.viewport.left)) {
        const double queued =
            std::clamp(stage.viewport.xOf(model[command].queued()), call->left(), call->right());
        arrows.push_back({{queued, call->bottom()}, target->topLeft(), false, strong});
    }
    for (const CommandId earlier : awaitedBy(model, model[command].call) | std::views::take(mostArrows))
        if (const std::optional<QRectF> source = placeOf(stage, earlier))
            arrows.push_back(dependencyArrow(*source, *target, strong));
}

/// Adds the arrows from a command to those that waited for it.
void addArrowsFrom(const Stage& stage, CommandId command, std::vector<Arrow>& arrows) {
    const Model& model = stage.workspace.model();
    const std::optional<QRectF> source = placeOf(stage, command);
    if (!source || !model[command].event)
        return;
    const std::size_t last = std::min(command.index() + dependentLookahead, model.commands.size());
    for (std::size_t later = command.index() + 1; later < last && arrows.size() < 4 * mostArrows; ++later)
        if (std::ranges::count(awaitedBy(model, model[CommandId(later)].call), command) > 0)
            if (const std::optional<QRectF> target = placeOf(stage, CommandId(later)))
                arrows.push_back(dependencyArrow(*source, *target, true));
}

std::vector<Item> withCommand(const Model& model, CallId call) {
    const CommandId command = model.commandOf(call);
    return command && model[command].hasTimes() ? std::vector<Item>{call, command} : std::vector<Item>{call};
}

void addHighlights(const Stage& stage, const std::vector<Item>& items, bool selected, Scene& scene) {
    for (const Item& item : items) {
        if (const std::optional<QRectF> place = placeOf(stage, item))
            scene.highlights.push_back({*place, item, selected});
        if (const auto* command = std::get_if<CommandId>(&item)) {
            addArrowsTo(stage, *command, true, scene.arrows);
            addArrowsFrom(stage, *command, scene.arrows);
        }
    }
}

void addFindingMarks(const Stage& stage, Scene& scene) {
    constexpr double markWidth = 14;
    const auto& findings = stage.workspace.session().findings();
    std::map<double, FindingMark> marks;
    for (std::size_t index = 0; index < findings.size(); ++index) {
        if (!findings[index].call)
            continue;
        const double x = stage.viewport.xOf(stage.workspace.model()[findings[index].call].start);
        if (x < stage.viewport.left || x > stage.viewport.right())
            continue;
        // The most severe findings come first, so they keep their marks.
        const auto near = marks.lower_bound(x - markWidth);
        if (near != marks.end() && near->first < x + markWidth)
            ++near->second.count;
        else
            marks[x] = {x, index};
    }
    for (const auto& [x, mark] : marks)
        scene.findings.push_back(mark);
}

} // namespace

QRectF SceneRow::bar(const Viewport& viewport, TimeRange span) const {
    const double left = std::round(viewport.xOf(span.from));
    return {left, static_cast<double>(row.top + row.barTop),
            std::max(std::round(viewport.xOf(span.to)) - left, 1.0), static_cast<double>(row.barHeight)};
}

std::vector<const Series*> seriesOf(const Model& model, RowKey key) {
    switch (key.kind) {
    case RowKind::Requested: return {&model.requestedBytes, &model.touchedBytes};
    case RowKind::Resident: return {&model[ProcessId(key.subject)].resident};
    case RowKind::Alive: return {&model[key.objectKind()].alive};
    default: return {};
    }
}

std::vector<Item> selectedItems(const Workspace& workspace) {
    std::vector<Item> items;
    if (const CallId call = workspace.navigation().selectedCall())
        items = withCommand(workspace.model(), call);
    if (const ObjectId object = workspace.navigation().selectedObject())
        items.emplace_back(object);
    return items;
}

Selection selectionOf(const Model& model, const Item& item) {
    if (const auto* command = std::get_if<CommandId>(&item))
        return model[*command].call;
    if (const auto* call = std::get_if<CallId>(&item))
        return *call;
    const auto* object = std::get_if<ObjectId>(&item);
    return object ? Selection(*object) : Selection();
}

Scene prepare(const Stage& stage) {
    const Model& model = stage.workspace.model();
    const Viewport& viewport = stage.viewport;
    Scene scene;
    std::vector<CommandId> commands;
    for (const Row& row : stage.layout.between(stage.scroll, stage.scroll + stage.bottom - stage.top)) {
        const SceneRow& prepared = scene.rows.emplace_back(prepareRow(stage, row));
        for (const CommandId command : prepared.phases)
            if (model[command].start <= viewport.last())
                commands.push_back(command);
    }
    if (stage.arrows && commands.size() <= mostArrows)
        for (const CommandId command : commands)
            if (scene.arrows.size() < 2 * mostArrows)
                addArrowsTo(stage, command, false, scene.arrows);

    const Selection hovered = selectionOf(model, stage.hovered);
    const auto* hoveredCall = std::get_if<CallId>(&hovered);
    if (hovered != stage.workspace.navigation().selection())
        addHighlights(stage, hoveredCall ? withCommand(model, *hoveredCall) : std::vector{stage.hovered},
                      false, scene);
    addHighlights(stage, selectedItems(stage.workspace), true, scene);
    scene.failures = failuresIn(model, viewport.first(), viewport.last(), viewport.width / 6);
    addFindingMarks(stage, scene);
    return scene;
}

} // namespace clscope::ui::timeline
