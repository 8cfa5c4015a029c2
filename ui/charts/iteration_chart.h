#pragma once

#include "core/query/loops.h"
#include "ui/charts/chart.h"
#include "ui/charts/fact_sheet.h"

namespace clscope::ui {

/// The length of each iteration of a loop, so that slow ones and drift stand out.
class IterationChart : public Chart {
public:
    IterationChart();

    /// The loop must outlive the chart or the next call. Null shows nothing.
    void showLoop(const query::Loop* loop);
    /// The place in the loop of the iteration whose point is nearest to the pointer.
    std::optional<std::size_t> iterationPointedAt() const;

private:
    const query::Loop* m_loop = nullptr;
    std::vector<std::size_t> m_drawn;
};

FactSheet sheetOf(const query::Loop& loop, std::size_t iteration);

} // namespace clscope::ui
