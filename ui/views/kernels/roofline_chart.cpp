#include "ui/views/kernels/roofline_chart.h"

#include "core/model/details.h"
#include "ui/charts/fact_sheet.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"

#include <qcustomplot.h>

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
    connect(&plot(), &QCustomPlot::afterLayout, this, &RooflineChart::placeLabels);
    setDescriber([this](double /*x*/) {
        const Point* point = pointedAt();
        if (!point)
            return QString();
        FactSheet sheet(point->name);
        sheet.add("Size", point->size);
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

model::KernelId RooflineChart::kernelPointedAt() const {
    const Point* point = pointedAt();
    return point ? point->kernel : model::KernelId();
}

void RooflineChart::showKernels(const Profiles& profiles, const std::string& chosen,
                                const std::function<QColor(model::KernelId)>& colorOf) {
    for (const Point& point : std::exchange(m_points, {}))
        plot().removeItem(point.label);
    if (!profiles.run || profiles.all.empty())
        return drawRoofs({}, {});
    const model::Model& model = profiles.model();
    const auto deviceOf = [&](const query::KernelProfile& profile) {
        return queueOf(model, model[profile.first].queue).device;
    };
    std::vector<query::KernelProfile> order = profiles.all;
    std::ranges::stable_partition(
        order, [&](const query::KernelProfile& one) { return model[one.kernel].name == chosen; });
    std::vector<Curve> curves;
    for (const query::KernelProfile& profile : order) {
        const query::LineTotals totals = query::totalsOf(profile.countsIn(model));
        if (profile.time <= 0 || query::intensityOf(totals) <= 0 ||
            deviceOf(profile) != deviceOf(order.front()))
            continue;
        const Point& point = m_points.emplace_back(
            Point{profile.kernel, model[profile.kernel].name, describeSize(model, profile),
                  query::intensityOf(totals),
                  giga * static_cast<double>(totals.flops) / static_cast<double>(profile.time),
                  new QCPItemText(&plot())});
        QFont style = font();
        style.setBold(point.name == chosen);
        point.label->setFont(style);
        point.label->setText(fontMetrics().elidedText(qt(point.name), Qt::ElideMiddle, 200));
        point.label->setPadding({7, 0, 7, 0});
        point.label->position->setCoords(point.intensity, point.flopsPerSecond / giga);
        curves.push_back({{},
                          [color = colorOf(point.kernel)] { return color; },
                          Curve::Style::Points,
                          {point.intensity},
                          {point.flopsPerSecond / giga}});
    }
    drawRoofs(order.front().countsIn(model), std::move(curves));
}

/// A label goes to the right of its point, or else to the left. Where neither is free, the tooltip has the
/// name. The chosen kernel, whose label is bold, may cover other points.
void RooflineChart::placeLabels() {
    std::vector<QRectF> taken;
    taken.reserve(2 * m_points.size());
    for (const Point& point : m_points)
        taken.emplace_back(point.label->position->pixelPosition() - QPointF(4, 4), QSizeF(8, 8));
    for (const Point& point : m_points) {
        const QPointF at = point.label->position->pixelPosition();
        const QSizeF size = QFontMetricsF(point.label->font()).size(0, point.label->text());
        point.label->setColor(palette().color(QPalette::Text));
        point.label->setVisible(false);
        for (const auto& [side, left] :
             {std::pair(Qt::AlignLeft, at.x() + 7), {Qt::AlignRight, at.x() - 7 - size.width()}}) {
            const QRectF area({left, at.y() - size.height() / 2}, size);
            const auto obstacles = taken | std::views::drop(point.label->font().bold() ? m_points.size() : 0);
            if (curves().empty() || !QRectF(plot().axisRect()->rect()).contains(area) ||
                std::ranges::any_of(obstacles, [&](const QRectF& other) { return other.intersects(area); }))
                continue;
            point.label->setPositionAlignment(side | Qt::AlignVCenter);
            point.label->setVisible(true);
            taken.push_back(area);
            break;
        }
    }
}

void RooflineChart::drawRoofs(const twin::Profile& chosen, std::vector<Curve> points) {
    const twin::Peaks& peaks = chosen.peaks;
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
    std::ranges::move(points, std::back_inserter(curves));
    setAxisTitles("Flops a byte of global memory", "GFLOP/s");
    setCurves(std::move(curves));
    setXRange(x);
    setYRange({std::min(lowest / 2, memory * x.from), highest * 2});
}

} // namespace clscope::ui
