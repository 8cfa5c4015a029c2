#pragma once

#include "ui/charts/failures.h"
#include "ui/charts/outline.h"
#include "ui/state/workspace.h"
#include "ui/views/timeline/function_row.h"
#include "ui/views/timeline/indexes.h"

#include <QRectF>

/// A frame is prepared, then drawn. Preparing picks out of the model what the pixels have room for; the scene
/// that results is bounded by the window's size, and is also what the pointer is tested against.
namespace clscope::ui::timeline {

/// All that decides what a frame shows.
struct Stage {
    const Workspace& workspace;
    const RowLayout& layout;
    const MarkedCalls& marked;
    std::span<const query::FunctionLevels> functions;
    const query::Loops& loops;
    const MatchingLanes* matches = nullptr; ///< Null without a filter.
    Viewport viewport;
    int top = 0; ///< The y where the ruler ends and the rows begin.
    int bottom = 0;
    int scroll = 0;
    bool arrows = true;
    Item hovered;
    model::TimeRange range; ///< The workspace's, or the one being dragged.
};

struct ReferenceTick {
    model::CallId call;
    std::size_t count = 1; ///< Of retains and releases at this pixel.
};

struct SceneRow {
    Row row; ///< With `top` in the canvas's coordinates.
    FoldedLane lane;
    FoldedLane filteredOut;               ///< Under a filter: the whole lane, to be drawn faintly behind.
    std::vector<model::CommandId> phases; ///< Commands whose wait before running is drawn.
    std::vector<FunctionBox> functions;
    std::vector<IterationBox> iterations;
    std::vector<ReferenceTick> ticks;
    std::vector<model::CallId> failures;
    std::vector<model::TimeRange> stalls;
    std::vector<std::vector<Level>> tracks; ///< Back to front.
    std::int64_t trackPeak = 0;

    QRectF bar(const Viewport& viewport, model::TimeRange span) const;
};

struct Arrow {
    QPointF from;
    QPointF to;
    bool dependency = false; ///< Or else it leads from a call to its command.
    bool strong = false;     ///< It belongs to the selected or hovered item.
};

/// Findings that are too close to tell apart.
struct FindingMark {
    double x = 0;
    std::size_t finding = 0; ///< The most severe one's index in the workspace.
    std::size_t count = 1;
};

struct Highlight {
    QRectF place;
    Item item;
    bool selected = false; ///< Or else hovered.
};

struct Scene {
    std::vector<SceneRow> rows;
    std::vector<Arrow> arrows;
    std::vector<FailureGroup> failures;
    std::vector<FindingMark> findings;
    std::vector<Highlight> highlights;
};

Scene prepare(const Stage& stage);

/// The series of a row that is a track, back to front; none for other rows.
std::vector<const model::Series*> seriesOf(const model::Model& model, RowKey key);

/// What is drawn for the workspace's selection: a call and its command, an object, or for a finding both.
std::vector<Item> selectedItems(const Workspace& workspace);
/// What a click on an item selects.
Selection selectionOf(const model::Model& model, const Item& item);

} // namespace clscope::ui::timeline
