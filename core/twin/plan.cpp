#include "core/twin/plan.h"

#include <algorithm>

namespace clscope::twin {
namespace {

constexpr std::uint64_t fewestRows = 128, mostSampledItems = 8192;

/// A work-item's events lie a row apart. With a power of two, they would all fall into one set of a CPU's
/// cache.
std::uint32_t columnsFor(std::uint64_t items) {
    return items % 256 == 0 ? items + 8 : items;
}

Setup everyGroup(std::uint64_t items, std::uint64_t rows) {
    return {.edge = static_cast<std::uint32_t>(items),
            .columns = columnsFor(items),
            .rows = static_cast<std::uint32_t>(rows)};
}

} // namespace

std::optional<Setup> planWholeLog(const LaunchShape& shape, std::uint64_t events) {
    constexpr std::uint64_t mostEvents = 1U << 31;
    if (!shape.steps || *shape.steps + Event::rowsBesideSteps > std::min(events, mostEvents) / shape.items)
        return std::nullopt;
    return everyGroup(shape.items, *shape.steps + Event::rowsBesideSteps);
}

Setup planSampledLog(const LaunchShape& shape, std::uint64_t events) {
    const std::uint64_t wantedRows = shape.steps.value_or(events) + Event::rowsBesideSteps;
    const std::uint64_t leastRows = std::min(wantedRows, fewestRows);
    const auto rowsFor = [&](std::uint64_t items) {
        return std::clamp(events / items, leastRows, wantedRows);
    };
    const std::uint64_t edge =
        std::max<std::uint64_t>(std::min(events / leastRows, mostSampledItems) / 4 / shape.groupItems, 2) *
        shape.groupItems;
    if (shape.items <= std::max(4 * edge, events / leastRows))
        return everyGroup(shape.items, rowsFor(shape.items));

    // Neighbouring groups are the likeliest to race, so the sample is made of runs. The middle one moves by
    // the golden ratio, which spreads any number of launches evenly.
    const std::uint64_t fraction = (shape.earlierLaunches + 1) * 0x9e3779b97f4a7c15 >> 48;
    const std::uint64_t last = std::min<std::uint64_t>(shape.items - 2 * edge, ~0U);
    return {.from = static_cast<std::uint32_t>((last * fraction >> 16) / shape.groupItems * shape.groupItems),
            .span = static_cast<std::uint32_t>(2 * edge),
            .edge = static_cast<std::uint32_t>(edge),
            .columns = columnsFor(4 * edge),
            .rows = static_cast<std::uint32_t>(rowsFor(4 * edge))};
}

} // namespace clscope::twin
