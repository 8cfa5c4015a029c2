#include "ui/charts/outline.h"

#include <bit>
#include <utility>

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
    const Nanoseconds width = std::cmp_less_equal(last - first, columns) ? 0 : (to - from) / columns + 1;
    const std::int64_t opening = series.at(from);
    add(from, opening, opening);

    // Blocks of steps are aligned to their size, a power of two. So the series has their extremes at hand, no
    // search is needed, and the picture does not shimmer while it is panned.
    std::size_t block = 1;
    for (std::size_t row = first; row < last;) {
        const Nanoseconds start = steps[row].time;
        model::Series::Extremes extremes{steps[row].value, steps[row].value};
        do {
            block = std::min({2 * block, std::bit_floor(last - row), row == 0 ? 1 : row & -row});
            while (block > 1 && steps[row + block - 1].time - start >= 2 * width)
                block /= 2;
            extremes = series.including(extremes, row, row + block);
            row += block;
        } while (row < last && steps[row].time - start < width);
        add(start, extremes.low, extremes.high);

        const auto [lastTime, settled] = steps[row - 1];
        if ((row < last ? steps[row].time : to) - lastTime > width)
            add(lastTime + (width + 1) / 2, settled, settled);
    }
    return levels;
}

} // namespace clscope::ui
