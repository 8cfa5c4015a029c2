#include "ui/charts/outline.h"

namespace clscope::ui {

std::vector<Level> outlineOf(const model::Series& series, Nanoseconds from, Nanoseconds to, int columns) {
    std::vector<Level> levels;
    if (to < from || columns <= 0)
        return levels;
    const auto add = [&](Nanoseconds time, std::int64_t low, std::int64_t high) {
        if (levels.empty() || levels.back().low != low || levels.back().high != high)
            levels.push_back({time, low, high});
    };

    const auto& steps = series.steps();
    const std::size_t first = steps.partitionPoint([&](const auto& step) { return step.time <= from; });
    const std::size_t last = steps.partitionPoint([&](const auto& step) { return step.time <= to; });
    if (last - first <= static_cast<std::size_t>(columns)) {
        const std::int64_t opening = series.at(from);
        add(from, opening, opening);
        for (std::size_t row = first; row < last; ++row)
            add(steps[row].time, steps[row].value, steps[row].value);
        return levels;
    }
    // Columns lie on multiples of their width, so the picture does not shimmer while it is panned.
    const Nanoseconds width = (to - from) / columns + 1;
    for (Nanoseconds time = from - from % width; time <= to; time += width) {
        const auto [low, high] = series.between(time, time + width - 1);
        add(std::max(time, from), low, high);
    }
    return levels;
}

} // namespace clscope::ui
