#include "ui/charts/histogram.h"

#include "core/base/units.h"
#include "ui/state/text.h"

#include <cmath>

namespace clscope::ui {
namespace {

qsizetype binOf(const QList<double>& edges, double value) {
    return std::clamp<qsizetype>(std::ranges::upper_bound(edges, value) - edges.begin() - 1, 0,
                                 edges.size() - 2);
}

} // namespace

Bins binsOf(std::span<const std::int64_t> values) {
    constexpr int mostBins = 60;
    if (values.empty())
        return {};
    const auto [smallest, largest] = std::ranges::minmax(values);
    // Edges lie between whole numbers, so no value is on one and a selected range is unambiguous.
    const double from = static_cast<double>(smallest) - 0.5;
    const double to = static_cast<double>(largest) + 0.5;
    Bins bins{.edges = {from}, .logarithmic = smallest > 0 && largest / 20 > smallest};
    for (int bin = 1; bin <= mostBins; ++bin) {
        const double share = static_cast<double>(bin) / mostBins;
        const double edge = bins.logarithmic ? from * std::pow(to / from, share) : std::lerp(from, to, share);
        if (const double between = std::floor(edge) + 0.5; between > bins.edges.back())
            bins.edges.append(between);
    }
    bins.counts.resize(bins.edges.size() - 1);
    for (const std::int64_t value : values)
        ++bins.counts[binOf(bins.edges, static_cast<double>(value))];
    return bins;
}

Histogram::Histogram(const QString& name, Unit unit, std::string noun, QWidget* parent)
    : Chart(name, unit, Unit::Count, parent), m_unit(unit), m_noun(std::move(noun)) {
    setSelectable(true);
    setDescriber([this](double x) { return describeBin(x); });
    connect(this, &Chart::selected, this, &Histogram::selectBins);
    connect(this, &Chart::clicked, this, [this](double x) { selectBins(x, x); });
}

void Histogram::setBins(Bins bins, Ink ink) {
    m_bins = std::move(bins);
    setXUnit(m_unit, m_bins.logarithmic);
    if (m_bins.counts.empty())
        setCurves({});
    else
        setCurves(
            {{.ink = std::move(ink), .style = Curve::Style::Bars, .x = m_bins.edges, .y = m_bins.counts}});
}

qsizetype Histogram::binAt(double x) const {
    return binOf(m_bins.edges, x);
}

void Histogram::selectBins(double from, double to) {
    if (m_bins.counts.empty())
        return;
    const Interval whole{m_bins.edges[binAt(from)], m_bins.edges[binAt(to) + 1]};
    setSelection(whole);
    emit binsSelected(whole.from, whole.to);
}

QString Histogram::describeBin(double x) const {
    const qsizetype bin = binAt(x);
    const double from = m_bins.edges[bin];
    const double to = m_bins.edges[bin + 1];
    return QString("<b>%1</b><br><nobr>%2 to %3</nobr>")
        .arg(escaped(counted(static_cast<std::uint64_t>(m_bins.counts[bin]), m_noun)),
             tickLabel(m_unit, from, (to - from) / 2), tickLabel(m_unit, to, (to - from) / 2));
}

} // namespace clscope::ui
