#pragma once

#include "core/model/statistics.h"
#include "ui/views/timeline/viewport.h"

#include <variant>

/// A lane is a list of spans in time order that never overlap, and that is all it takes to draw one in time
/// proportional to its pixels: when two rows lie within a few pixels of each other, so does every row between
/// them, and none of those has to be read. fold() strides over such rows, and reads two or three for every
/// few pixels whether the lane holds a thousand or a hundred million.
namespace clscope::ui::timeline {

/// What a box stands for.
using Item = std::variant<std::monostate, model::CallId, model::CommandId, model::ObjectId>;

using Lane = std::variant<const model::Column<model::CallId>*, const model::Column<model::CommandId>*,
                          const model::Column<model::ObjectId>*>;

/// A call from entry to return, a command while it ran, an object from creation to destruction.
model::TimeRange spanOf(const model::Model& model, const Item& item);

/// One span, or a run of spans that are each too short and too close to see.
struct Box {
    model::TimeRange span;
    std::size_t count = 1;
    Item item; ///< Of a run: one of its commonest kind, judging by a sample. It only gives the colour.
};

struct FoldedLane {
    static constexpr int grainPixels = 3; ///< Shorter spans and gaps are folded.

    std::vector<Box> boxes;
    std::size_t firstRow = 0; ///< The lane's rows that are in view.
    std::size_t lastRow = 0;
    /// How many folded spans there are in each grain. The first grain starts at x = `densityLeft`.
    std::vector<float> density;
    double densityLeft = 0;
};

FoldedLane fold(const model::Model& model, Lane lane, const Viewport& viewport);

/// The span that holds a moment, or else the closest one; none in an empty lane.
Item nearestIn(const model::Model& model, Lane lane, Nanoseconds time);
/// The item `steps` rows after `item`; none past an end, or when `item` is not in the lane.
Item neighbourIn(const model::Model& model, Lane lane, const Item& item, int steps);

} // namespace clscope::ui::timeline
