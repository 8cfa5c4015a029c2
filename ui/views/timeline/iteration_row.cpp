#include "ui/views/timeline/iteration_row.h"

#include "ui/charts/iteration_chart.h"
#include "ui/charts/time_groups.h"
#include "ui/views/timeline/lane.h"

namespace clscope::ui::timeline {

std::vector<const query::Loop*> loopsIn(const model::Model& model, const query::Loops& loops,
                                        model::ProcessId process, std::uint32_t lane) {
    std::vector<const query::Loop*> found;
    for (const query::Loop& loop : loops.all)
        if (loop.role == iterationLanes.at(lane).role && model[loop.thread].process == process)
            found.push_back(&loop);
    return found;
}

void foldIterations(const query::Loop& loop, const Viewport& viewport, std::vector<IterationBox>& boxes) {
    const Nanoseconds grain = std::llround(FoldedLane::grainPixels * viewport.perPixel());
    forEachBox(
        std::span(loop.iterations),
        [](const query::Iteration& one) { return model::TimeRange{one.from, one.to}; }, viewport.first(),
        viewport.last(), grain,
        [&](model::TimeRange span, const query::Iteration& first, std::size_t count) {
            boxes.push_back({span, count, &loop, static_cast<std::size_t>(&first - loop.iterations.data())});
        });
}

QString tooltipOf(const IterationBox& box) {
    if (box.count == 1)
        return ui::sheetOf(*box.loop, box.first).html();
    FactSheet sheet(counted(box.count, "iteration"));
    sheet.add("The loop", describeLoop(*box.loop));
    sheet.addFootnote("Double-click to zoom in.");
    return sheet.html();
}

} // namespace clscope::ui::timeline
