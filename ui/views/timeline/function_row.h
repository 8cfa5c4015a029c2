#pragma once

#include "core/query/host_functions.h"
#include "ui/views/timeline/viewport.h"

#include <QString>

/// The rows that show which of the program's functions a thread is in.
namespace clscope::ui::timeline {

/// One visit to a function, or a run of visits that are each too short to see.
struct FunctionBox {
    model::TimeRange span;
    std::size_t count = 1;
    query::FunctionVisit first;
};

/// It costs a binary search for every few pixels, however many visits there are.
std::vector<FunctionBox> foldVisits(const model::Model& model, std::span<const query::FunctionVisit> visits,
                                    const Viewport& viewport);
QString functionOf(const model::Model& model, const FunctionBox& box);
QString tooltipOf(const model::Model& model, const FunctionBox& box); ///< Rich text.

} // namespace clscope::ui::timeline
