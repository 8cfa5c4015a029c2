#include "ui/views/timeline/function_row.h"

#include "core/model/sites.h"
#include "core/query/places.h"
#include "ui/charts/fact_sheet.h"
#include "ui/charts/time_groups.h"
#include "ui/state/text.h"
#include "ui/views/timeline/lane.h"

namespace clscope::ui::timeline {
using namespace model;
using query::FunctionVisit;

std::vector<FunctionBox> foldVisits(const Model& model, std::span<const FunctionVisit> visits,
                                    const Viewport& viewport) {
    std::vector<FunctionBox> boxes;
    forEachBox(
        visits,
        [&](const FunctionVisit& visit) {
            return TimeRange{model[visit.first].start, model.endOf(visit.last)};
        },
        viewport.first(), viewport.last(), std::llround(FoldedLane::grainPixels * viewport.perPixel()),
        [&](TimeRange span, const FunctionVisit& first, std::size_t count) {
            boxes.push_back({span, count, first});
        });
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
