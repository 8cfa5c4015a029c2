#pragma once

#include "ui/charts/chart.h"
#include "ui/views/kernels/profiles.h"

class QCPItemText;

namespace clscope::ui {

/// Kernels by their flops a byte and a second, under the most that their device can do at that ratio.
class RooflineChart : public Chart {
public:
    RooflineChart();

    /// Those on the device of the kernel named `chosen`, which may be none of the points.
    void showKernels(const Profiles& profiles, const std::string& chosen,
                     const std::function<QColor(model::KernelId)>& colorOf);
    /// The kernel of the point that is nearest to the pointer, if there is one. It is of the profiles' run.
    model::KernelId kernelPointedAt() const;

private:
    struct Point {
        model::KernelId kernel;
        std::string name;
        std::string size;
        double intensity = 0;
        double flopsPerSecond = 0;
        QCPItemText* label = nullptr;
    };

    const Point* pointedAt() const;
    void drawRoofs(const twin::Profile& chosen, std::vector<Curve> points);
    void placeLabels();

    std::vector<Point> m_points; ///< The chosen kernel's come first.
};

} // namespace clscope::ui
