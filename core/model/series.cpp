#include "core/model/series.h"

#include <algorithm>

namespace clscope::model {
namespace {

constexpr std::size_t fanOut = 32;

void widen(Series::Extremes& extremes, Series::Extremes other) {
    extremes = {std::min(extremes.low, other.low), std::max(extremes.high, other.high)};
}

} // namespace

void Series::set(Nanoseconds time, std::int64_t value) {
    const Step step{m_steps.empty() ? time : std::max(time, m_steps.back().time), value};
    if (m_steps.empty() || value > m_peak.value)
        m_peak = step;
    m_steps.append(step);

    // Only whole blocks are summarised; between() reads what is left over from the level below.
    for (std::size_t level = 0, count = m_steps.size(); count % fanOut == 0;
         count = m_levels[level++].size()) {
        Extremes block{value, value};
        for (std::size_t i = count - fanOut; i < count; ++i)
            widen(block, level == 0 ? Extremes{m_steps[i].value, m_steps[i].value} : m_levels[level - 1][i]);
        m_levels.resize(std::max(m_levels.size(), level + 1));
        m_levels[level].push_back(block);
    }
}

std::int64_t Series::at(Nanoseconds time) const {
    const std::size_t after = m_steps.partitionPoint([time](const Step& step) { return step.time <= time; });
    return after == 0 ? 0 : m_steps[after - 1].value;
}

Series::Extremes Series::between(Nanoseconds from, Nanoseconds to) const {
    const std::size_t first = m_steps.partitionPoint([from](const Step& step) { return step.time <= from; });
    const std::size_t last =
        m_steps.partitionPoint([to](const Step& step) { return step.time <= to; }, first, m_steps.size());
    const std::int64_t initial = first == 0 ? 0 : m_steps[first - 1].value;
    return including({initial, initial}, first, last);
}

Series::Extremes Series::including(Extremes extremes, std::size_t first, std::size_t last) const {
    for (std::size_t level = 0; first < last; ++level, first /= fanOut, last /= fanOut) {
        const auto include = [&](std::size_t i) {
            widen(extremes,
                  level == 0 ? Extremes{m_steps[i].value, m_steps[i].value} : m_levels[level - 1][i]);
        };
        while (first < last && first % fanOut != 0)
            include(first++);
        while (first < last && last % fanOut != 0)
            include(--last);
    }
    return extremes;
}

} // namespace clscope::model
