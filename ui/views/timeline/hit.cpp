#include "ui/views/timeline/hit.h"

#include "ui/state/text.h"
#include "ui/views/timeline/drawing.h"
#include "ui/views/timeline/wording.h"

namespace clscope::ui::timeline {
using namespace model;

namespace {

/// The element with the least `distanceOf`, if that is within `reach` pixels.
template <typename Element, typename Distance>
const Element* closest(const std::vector<Element>& elements, double reach, Distance distanceOf) {
    const auto found = std::ranges::min_element(elements, {}, distanceOf);
    return found != elements.end() && distanceOf(*found) <= reach ? &*found : nullptr;
}

double distanceTo(const Viewport& viewport, TimeRange span, double x) {
    return std::max({viewport.xOf(span.from) - x, x - viewport.xOf(span.to), 0.0});
}

/// A run that fills much of the view would not get any larger, so a zoom goes to the part under the pointer.
TimeRange nearPointer(const Viewport& viewport, TimeRange run, double x) {
    const double reach = viewport.width / 40.0;
    return {std::max(run.from, viewport.timeAt(x - reach)), std::min(run.to, viewport.timeAt(x + reach))};
}

Hit hitInRuler(const Stage& stage, const Scene& scene, QPointF position) {
    const Model& model = stage.workspace.model();
    const double x = position.x();
    const auto* finding =
        closest(scene.findings, 8, [&](const FindingMark& mark) { return std::abs(mark.x - x); });
    const auto* failure = closest(scene.failures, 5, [&](const FailureGroup& group) {
        return std::abs(stage.viewport.xOf(model[group.first].start) - x);
    });
    if (position.y() < stage.top - markStripHeight)
        return {};
    if (finding && (!failure || position.y() < stage.top - 9)) {
        const findings::Finding& found = stage.workspace.session().findings()[finding->finding];
        return {.selection = FindingId::of(found),
                .span = spanOf(model, found.call),
                .tooltip = tooltipOf(stage.workspace, *finding)};
    }
    if (!failure)
        return {};
    return {.item = failure->first,
            .selection = failure->first,
            .span = spanOf(model, failure->first),
            .tooltip = plainTooltip(qt(describe(model, *failure)))};
}

Hit hitOn(const Model& model, const Item& item, QString tooltip) {
    return {item, selectionOf(model, item), spanOf(model, item), {}, std::move(tooltip)};
}

Hit hitInLane(const Stage& stage, const SceneRow& row, QPointF position) {
    const Model& model = stage.workspace.model();
    const Viewport& viewport = stage.viewport;
    const double x = position.x();
    const auto fromCall = [&](CallId call) { return std::abs(viewport.xOf(model[call].start) - x); };
    const auto fromSpan = [&](TimeRange span) { return distanceTo(viewport, span, x); };
    const auto fromBox = [&](const Box& box) { return fromSpan(box.span); };

    if (const auto* tick =
            closest(row.ticks, 2, [&](const ReferenceTick& mark) { return fromCall(mark.call); }))
        return hitOn(model, tick->call, tooltipOf(model, *tick));
    if (const CallId* failure = closest(row.failures, 3, fromCall))
        return hitOn(model, *failure, tooltipOf(model, Item(*failure)));
    if (const TimeRange* stall = closest(row.stalls, 1, fromSpan);
        stall && position.y() <= row.row.top + row.row.barTop)
        return {.span = *stall, .tooltip = "The program waited here for clscope's recorder to catch up."};

    const Box* box = closest(row.lane.boxes, 3, fromBox);
    const bool matching = box && stage.matches;
    box = box ? box : closest(row.filteredOut.boxes, 3, fromBox);
    if (!box)
        return {};
    if (box->count == 1)
        return hitOn(model, box->item, tooltipOf(model, box->item));
    const Lane lane = *(matching ? stage.matches->laneOf(row.row.key) : laneOf(model, row.row.key));
    const Item nearest = nearestIn(model, lane, viewport.timeAt(x));
    Hit hit = hitOn(model, nearest, tooltipOf(model, *box, nearest));
    hit.span = nearPointer(viewport, box->span, x);
    return hit;
}

} // namespace

Hit hitTest(const Stage& stage, const Scene& scene, QPointF position) {
    const Model& model = stage.workspace.model();
    const bool onName = position.x() < stage.viewport.left;
    if (position.y() < stage.top)
        return onName ? Hit() : hitInRuler(stage, scene, position);
    const auto row =
        std::ranges::find_if(scene.rows, [&](const SceneRow& r) { return position.y() < r.row.bottom(); });
    if (row == scene.rows.end())
        return {};

    const RowKey key = row->row.key;
    if (row->row.open && (onName || row->tracks.empty()))
        return {.toggle = key};
    if (onName) {
        const auto [name, detail] = nameOf(model, row->row);
        return {.selection = key.kind == RowKind::Queue ? Selection(ObjectId(key.subject)) : Selection(),
                .tooltip = plainTooltip((name + '\n' + detail).trimmed())};
    }
    if (!row->tracks.empty())
        return {.tooltip = tooltipOfTrack(
                    model, key, std::clamp<Nanoseconds>(stage.viewport.timeAt(position.x()), 0, model.end))};
    if (const FunctionBox* box = closest(row->functions, 2, [&](const FunctionBox& near) {
            return distanceTo(stage.viewport, near.span, position.x());
        }))
        return {.selection = box->first.first, .span = box->span, .tooltip = tooltipOf(model, *box)};
    if (const IterationBox* box = closest(row->iterations, 2, [&](const IterationBox& near) {
            return distanceTo(stage.viewport, near.span, position.x());
        }))
        return {.selection = model[box->iteration().first].call,
                .span = box->count == 1 ? box->span : nearPointer(stage.viewport, box->span, position.x()),
                .tooltip = tooltipOf(*box)};
    return hitInLane(stage, *row, position);
}

} // namespace clscope::ui::timeline
