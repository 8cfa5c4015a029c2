#include "ui/views/profile/roofline_chart.h"

#include "ui/charts/fact_sheet.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"

namespace clscope::ui {
namespace {

constexpr double giga = 1e9;

std::string rateOf(double gigabytes) {
    const bool isLarge = gigabytes >= 999.5;
    return QString::number(isLarge ? gigabytes / 1000 : gigabytes, 'g', 3).toStdString() +
           (isLarge ? " TB/s" : " GB/s");
}

} // namespace

RooflineChart::RooflineChart() : Chart("Roofline", Unit::Number, Unit::Number) {
    setXUnit(Unit::Number, true);
    setYUnit(Unit::Number, true);
    setDescriber([this](double /*x*/) {
        const Point* point = pointedAt();
        if (!point)
            return QString();
        FactSheet sheet(point->name);
        sheet.add("Flops a byte", QString::number(point->intensity, 'g', 3).toStdString());
        sheet.add("Reached", query::formatFlopRate(point->flopsPerSecond));
        return sheet.html();
    });
}

const RooflineChart::Point* RooflineChart::pointedAt() const {
    const auto nearest = std::ranges::min_element(m_points, {}, [this](const Point& point) {
        return distanceFromPointer(point.intensity, point.flopsPerSecond / giga);
    });
    return nearest == m_points.end() ? nullptr : &*nearest;
}

std::optional<std::size_t> RooflineChart::rowPointedAt() const {
    const Point* point = pointedAt();
    return point ? std::optional(point->row) : std::nullopt;
}

void RooflineChart::showKernels(std::vector<Point> points, const twin::Profile& chosen,
                                std::size_t chosenRow) {
    m_points = std::move(points);
    const twin::Peaks& peaks = chosen.peaks;
    setCursorAt({});
    if (m_points.empty() || peaks.flops == 0 || peaks.memoryBytes == 0) {
        setAxisTitles({}, {});
        setEmptyText(m_points.empty()
                         ? "A roofline needs a kernel with flops, global memory and a time of its own."
                         : "This device's peaks could not be measured.");
        return setCurves({});
    }
    const query::LineTotals totals = query::totalsOf(chosen);
    const bool inDouble = 2 * totals.doubleFlops > totals.flops && peaks.doubleFlops != 0;
    const double top = static_cast<double>(inDouble ? peaks.doubleFlops : peaks.flops) / giga;
    const double memory = static_cast<double>(peaks.memoryBytes) / giga,
                 cache = static_cast<double>(peaks.cacheBytes) / giga;

    Interval x{top / std::max(memory, cache), top / memory};
    double lowest = top, highest = top;
    for (const Point& point : m_points) {
        x = {std::min(x.from, point.intensity), std::max(x.to, point.intensity)};
        lowest = std::min(lowest, point.flopsPerSecond / giga);
        highest = std::max(highest, point.flopsPerSecond / giga);
    }
    x = {x.from / 3, x.to * 4};
    std::vector<Curve> curves;
    const auto addRoof = [&](const std::string& name, double slope, const Ink& ink) {
        curves.push_back({qt(name + ' ' + rateOf(slope)),
                          ink,
                          Curve::Style::Line,
                          {x.from, top / slope},
                          {slope * x.from, top}});
    };
    addRoof("Memory", memory, theme::accent);
    if (cache > memory)
        addRoof("Cache", cache, [] { return theme::tint(theme::accent(), 0.4); });
    curves.push_back({qt((inDouble ? "Double " : "Float ") + query::formatFlopRate(top * giga)),
                      theme::muted,
                      Curve::Style::Line,
                      {top / std::max(memory, cache), x.to},
                      {top, top}});
    for (const Point& point : m_points) {
        curves.push_back(
            {{}, point.ink, Curve::Style::Points, {point.intensity}, {point.flopsPerSecond / giga}});
        if (point.row == chosenRow)
            setCursorAt(point.intensity);
    }
    setAxisTitles("Flops a byte of global memory", "GFLOP/s");
    setCurves(std::move(curves));
    setXRange(x);
    setYRange({std::min(lowest / 2, memory * x.from), highest * 2});
}

} // namespace clscope::ui
