#pragma once

#include "core/query/roofline.h"
#include "ui/charts/chart.h"

namespace clscope::ui {

/// Kernels by their flops a byte and a second, under the most that their device can do at that ratio.
class RooflineChart : public Chart {
public:
    struct Point {
        std::size_t row = 0; ///< The caller's own number for it.
        std::string name;
        Ink ink;
        double intensity = 0;
        double flopsPerSecond = 0;
    };

    RooflineChart();

    /// The roofs are those of `chosen`, which may be none of the points.
    void showKernels(std::vector<Point> points, const twin::Profile& chosen, std::size_t chosenRow);
    /// The row of the point that is nearest to the pointer, if there is one.
    std::optional<std::size_t> rowPointedAt() const;

private:
    const Point* pointedAt() const;

    std::vector<Point> m_points;
};

} // namespace clscope::ui
