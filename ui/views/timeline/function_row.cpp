#include "ui/views/timeline/function_row.h"

#include "core/model/sites.h"
#include "core/query/places.h"
#include "ui/charts/fact_sheet.h"
#include "ui/state/text.h"
#include "ui/views/timeline/lane.h"

namespace clscope::ui::timeline {
using namespace model;
using query::FunctionVisit;

std::vector<FunctionBox> foldVisits(const Model& model, std::span<const FunctionVisit> visits,
                                    const Viewport& viewport) {
    const auto startOfVisit = [&](const FunctionVisit& visit) { return model[visit.first].start; };
    const auto endOfVisit = [&](const FunctionVisit& visit) { return model.endOf(visit.last); };
    const Nanoseconds grain = std::llround(FoldedLane::grainPixels * viewport.perPixel());
    std::vector<FunctionBox> boxes;
    bool inRun = false;
    auto visit = std::ranges::lower_bound(visits, viewport.first(), {}, endOfVisit);
    while (visit != visits.end() && startOfVisit(*visit) <= viewport.last()) {
        const Nanoseconds start = startOfVisit(*visit);
        const bool tiny = endOfVisit(*visit) < start + grain;
        const auto next =
            tiny ? std::ranges::lower_bound(visit, visits.end(), start + grain, {}, endOfVisit) : visit + 1;
        if (!tiny || !inRun || start - boxes.back().span.to >= grain)
            boxes.push_back({{start, start}, 0, *visit});
        boxes.back().span.to = endOfVisit(next[-1]);
        boxes.back().count += next - visit;
        inRun = tiny;
        visit = next;
    }
    return boxes;
}

QString functionOf(const Model& model, const FunctionBox& box) {
    return qt(query::functionNameOf(model[model[box.first.first].stack].frames[box.first.frame]));
}

QString tooltipOf(const Model& model, const FunctionBox& box) {
    FactSheet sheet(functionOf(model, box).toStdString());
    const std::string length = formatDuration(box.span.to - box.span.from);
    if (box.count > 1) {
        sheet.addFootnote("The first of " + counted(box.count, "function call") + " in " + length +
                          ". Double-click to zoom in.");
        return sheet.html();
    }
    const std::vector<Frame>& frames = model[model[box.first.first].stack].frames;
    sheet.add("At least", length);
    if (box.first.frame + 1 < std::ssize(frames))
        sheet.add("Called from", placeOf(frames[box.first.frame + 1]));
    sheet.addFootnote(
        "From its first OpenCL call to its last. Calls to it in a row from one line look like one.");
    return sheet.html();
}

} // namespace clscope::ui::timeline
