#include "ui/charts/iteration_chart.h"

#include "core/base/words.h"
#include "ui/state/theme.h"

#include <numeric>

namespace clscope::ui {

FactSheet sheetOf(const query::Loop& loop, std::size_t iteration) {
    const query::Iteration& one = loop.iterations[iteration];
    FactSheet sheet("Iteration " + formatCount(iteration + 1));
    sheet.add("Took", formatDuration(one.length()));
    sheet.add("The median", formatDuration(loop.median));
    sheet.add("Launches", formatCount(one.launches));
    if (one.isSlowedByTiming)
        sheet.addFootnote("Taking its commands' times made it slower.");
    return sheet;
}

IterationChart::IterationChart() : Chart("Iterations", Unit::Count, Unit::Duration) {
    setDescriber([this](double) {
        const std::optional<std::size_t> iteration = iterationPointedAt();
        if (!iteration)
            return QString();
        FactSheet sheet = sheetOf(*m_loop, *iteration);
        sheet.addFootnote("Click to see it in the timeline.");
        return sheet.html();
    });
}

/// Of many iterations, each few get two points: their median and their slowest.
void IterationChart::showLoop(const query::Loop* loop) {
    constexpr std::size_t mostGroups = 400;
    m_loop = loop;
    m_drawn.clear();
    if (!loop)
        return setCurves({});
    const std::vector<query::Iteration>& all = loop->iterations;
    const auto lengthOf = [&](std::size_t index) { return all[index].length(); };
    const std::size_t inGroup = (all.size() + mostGroups - 1) / mostGroups;
    std::vector<std::size_t> group;
    for (std::size_t first = 0; first < all.size(); first += inGroup) {
        group.resize(std::min(inGroup, all.size() - first));
        std::iota(group.begin(), group.end(), first);
        const auto middle = group.begin() + (std::ssize(group) - 1) / 2;
        std::ranges::nth_element(group, middle, {}, lengthOf);
        m_drawn.push_back(*middle);
        if (const std::size_t slowest = std::ranges::max(group, {}, lengthOf); slowest != *middle)
            m_drawn.push_back(slowest);
    }
    std::ranges::sort(m_drawn);
    Curve plain{.ink = theme::accent, .style = Curve::Style::Dots};
    Curve slowed{"slowed by timing", theme::muted, Curve::Style::Dots};
    for (const std::size_t index : m_drawn) {
        Curve& curve = all[index].isSlowedByTiming ? slowed : plain;
        curve.x << static_cast<double>(index + 1);
        curve.y << static_cast<double>(lengthOf(index));
    }
    const Nanoseconds longest = lengthOf(std::ranges::max(m_drawn, {}, lengthOf));
    const bool isWide = longest > 20 * loop->median;
    setYUnit(Unit::Duration, isWide);
    setCurves(slowed.x.empty() ? std::vector{plain} : std::vector{slowed, plain});
    const auto count = static_cast<double>(all.size());
    setXRange({1 - 0.01 * count, 1.01 * count});
    if (isWide)
        setYRange({0.5 * static_cast<double>(std::max<Nanoseconds>(loop->lowerQuartile, 1)),
                   2 * static_cast<double>(longest)});
}

std::optional<std::size_t> IterationChart::iterationPointedAt() const {
    if (m_drawn.empty())
        return std::nullopt;
    return std::ranges::min(m_drawn, {}, [this](std::size_t index) {
        return distanceFromPointer(static_cast<double>(index + 1),
                                   static_cast<double>(m_loop->iterations[index].length()));
    });
}

} // namespace clscope::ui
