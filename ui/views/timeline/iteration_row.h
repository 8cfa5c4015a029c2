#pragma once

#include "core/query/loops.h"
#include "ui/views/timeline/viewport.h"

#include <QString>

/// The rows that show the iterations of the program's loops.
namespace clscope::ui::timeline {

/// One iteration, or a run of iterations that are each too short to see.
struct IterationBox {
    model::TimeRange span;
    std::size_t count = 1;
    const query::Loop* loop = nullptr;
    std::size_t first = 0; ///< Its place among the loop's iterations.

    const query::Iteration& iteration() const { return loop->iterations[first]; }
    bool isSlow() const { return count == 1 && iteration().length() > 2 * loop->median; }
};

/// A lane has the loops of one role.
struct IterationLane {
    query::Repeat::Role role;
    const char* title;
};
inline constexpr std::array<IterationLane, 3> iterationLanes{
    {{query::Repeat::Role::Outer, "outer iterations"},
     {query::Repeat::Role::Main, "iterations"},
     {query::Repeat::Role::Inner, "inner iterations"}}};

std::vector<const query::Loop*> loopsIn(const model::Model& model, const query::Loops& loops,
                                        model::ProcessId process, std::uint32_t lane);
/// It costs a binary search for every few pixels, however many iterations there are.
void foldIterations(const query::Loop& loop, const Viewport& viewport, std::vector<IterationBox>& boxes);
QString tooltipOf(const IterationBox& box); ///< Rich text.

} // namespace clscope::ui::timeline
