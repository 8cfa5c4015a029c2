#include "core/twin/stretches.h"

#include "core/api/queries.h"
#include "core/twin/counted.h"

#include <algorithm>

namespace clscope::twin {
namespace {

struct Laps {
    double ticks = 0;
    double readings = 0;
    double runs = 0;

    double mean() const { return readings > 0 ? ticks / readings : 0; }
};

/// A thread that the system interrupts makes one row of one run far too long.
std::vector<Laps> sumRows(std::size_t stretches, const Setup& setup, std::span<const std::string> runs) {
    std::vector<Laps> sums(stretches);
    for (std::size_t row = 0; row < setup.rows; ++row) {
        for (std::size_t stretch = 0; stretch < stretches; ++stretch) {
            const std::size_t at =
                (row * setup.columns + clockWords + stretchWords * stretch) * sizeof(std::uint64_t);
            std::array<std::uint64_t, stretchWords> quickest{~std::uint64_t{0}};
            for (const std::string_view run : runs)
                quickest = std::min(quickest, api::valueIn<decltype(quickest)>(run.substr(at)));
            sums[stretch].ticks += static_cast<double>(quickest[0]);
            sums[stretch].readings += static_cast<double>(quickest[1]);
            sums[stretch].runs += static_cast<double>(quickest[2] != 0 ? quickest[2] : quickest[1]);
        }
    }
    return sums;
}

} // namespace

Setup planTiming(const Counters& counters, const Filling& filling) {
    constexpr std::uint64_t room = 4 << 20, wordsOfCacheLine = 8, timedOnGpu = 512, mostRows = 4096;
    const std::uint64_t words =
        (clockWords + stretchWords * counters.stretches.size() + wordsOfCacheLine - 1) / wordsOfCacheLine *
        wordsOfCacheLine;
    const std::uint64_t groups = filling.workItems / std::max<std::uint64_t>(filling.groupItems, 1) + 1;
    const std::uint64_t rows =
        std::clamp<std::uint64_t>(room / sizeof(std::uint64_t) / words, 1, std::min(groups, mostRows));
    return {.span = static_cast<std::uint32_t>(std::max<std::uint64_t>(groups / timedOnGpu, 1)),
            .columns = static_cast<std::uint32_t>(words),
            .rows = static_cast<std::uint32_t>(rows),
            .mode = Setup::Beside};
}

bool addTicks(Profile& profile, const Counters& counters, const Setup& setup,
              std::span<const std::string> runs) {
    // A few instructions can hide in the time that reading the clock takes, but add up in a hot loop.
    constexpr double leastOfRun = 2, mostTicks = 1e17;
    const std::vector<Laps> laps = sumRows(counters.stretches.size(), setup, runs);
    bool toldAnything = false;
    for (std::size_t i = emptyStretches; i < laps.size(); ++i) {
        const Counters::Stretch& stretch = counters.stretches[i];
        const double ticks =
            std::max(laps[i].ticks - laps[i].readings * laps[stretch.waitsForStores ? 1 : 0].mean(),
                     laps[i].runs * leastOfRun);
        const std::optional<std::uint32_t> line = findLine(profile, counters.lines[stretch.line]);
        if (line && ticks >= 1 && ticks < mostTicks) {
            profile.work[*line].ticks += static_cast<std::uint64_t>(ticks);
            toldAnything = true;
        }
    }
    return toldAnything;
}

} // namespace clscope::twin
