#include "core/twin/plan.h"

#include <algorithm>
#include <bit>

namespace clscope::twin {
namespace {

constexpr std::uint64_t smallLaunch = 1 << 16; ///< Work-items.
constexpr std::uint64_t sampledCells = 1 << 21;
constexpr std::uint32_t leastFuel = 128;

/// An upper estimate of the cells that one work-item fills with global memory and conditions.
std::uint64_t cellsOfItem(const Twin& twin) {
    std::uint64_t cells = 0;
    for (const Site& site : twin.sites)
        cells += site.bytes / 4 + (site.bytes % 4 != 0);
    return twin.hasLoops ? std::max<std::uint64_t>(cells, 256) : cells;
}

} // namespace

Plan planLaunch(const Twin& twin, const LaunchShape& shape, Groups groups, std::uint64_t room) {
    Plan plan;
    if (groups == Groups::None || shape.items == 0 || shape.groupItems > largestGroup)
        return plan;
    Sample& sample = plan.sample;
    const bool all = groups == Groups::All;
    const std::uint64_t groupItems = shape.groupItems != 0 ? shape.groupItems : 64;
    const std::uint64_t limit = all ? std::min<std::uint64_t>(mostInspected, room / 16) : smallLaunch;
    plan.everyGroup = shape.items <= limit;
    std::uint64_t inspected = shape.items,
                  names = std::min<std::uint64_t>(shape.items + largestGroup, 8 * shape.items);
    if (plan.everyGroup) {
        sample.edge = shape.items;
    } else {
        // Neighbouring groups are the likeliest to race, so the sample is made of runs. The middle one moves
        // by the golden ratio, which spreads any number of launches evenly.
        sample.edge = std::max<std::uint64_t>(all ? limit / 8 : 2048, 2 * groupItems);
        sample.span = 2 * sample.edge;
        const std::uint64_t place = (shape.earlierLaunches + 1) * 0x9e3779b97f4a7c15 >> 48;
        sample.from = (shape.items - sample.span) * place >> 16;
        inspected = 2 * sample.edge + sample.span;
        names = inspected + 3 * largestGroup;
    }

    // A kernel's first launches are followed furthest into their loops.
    const std::uint64_t accesses = shape.earlierLaunches < 2 && plan.everyGroup ? 1 << 24 : 1 << 20;
    sample.fuel = all ? ~0U : std::max<std::uint64_t>(accesses / inspected, leastFuel);

    const bool watches = std::ranges::count(twin.sites, Site::Kind::Condition, &Site::kind) > 0;
    const std::uint64_t ofItem = twin.hasLoops && plan.everyGroup ? sample.fuel : cellsOfItem(twin);
    const std::uint64_t wanted =
        std::min(shape.contendedBytes / 4, inspected * ofItem) +
        (inspected / groupItems + 1) * ((twin.localBytes + shape.localBytes) / 4 + (watches ? 1024 : 0));
    const std::uint64_t most = std::bit_floor(std::min(room / cellBytes / 2, all ? 1 << 28 : sampledCells));
    const std::uint64_t cells = std::max<std::uint64_t>(std::min(std::bit_ceil(2 * wanted), most), 1024);
    sample.cellMask = cells - 1;
    plan.clearedBytes += cells * cellBytes;
    plan.stateBytes = plan.clearedBytes + names * sizeof(std::uint32_t);
    return plan;
}

} // namespace clscope::twin
