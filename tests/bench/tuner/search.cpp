// Replays searches on the saved results of a whole sweep, which takes no device and allows many seeds.
// Usage: bench_search EXPERIMENT.toml [JOBS]
#include "core/lab/tuning/search.h"
#include "core/lab/experiment/file.h"
#include "core/lab/tuning/sweep_result.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

using namespace clscope::lab;

namespace {

constexpr int seedCount = 51;

using Times = std::vector<std::optional<double>>;

/// How many variants it tries until one is fast enough. It learns each time only `jobs` variants later.
std::size_t variantsNeeded(Search search, const Times& times, double enough, std::size_t jobs) {
    std::deque<std::size_t> underWay;
    for (std::size_t tried = 1;; ++tried) {
        const std::size_t variant = underWay.emplace_back(*search.next());
        if (times[variant] && *times[variant] <= enough)
            return tried;
        if (underWay.size() == jobs) {
            search.record(underWay.front(), times[underWay.front()]);
            underWay.pop_front();
        }
    }
}

void replay(const Experiment& experiment, std::size_t jobs) {
    const VariantSpace space(experiment);
    const SweepResult results = loadResults(resultsFileOf(experiment.file));
    if (!results.fastest())
        throw std::runtime_error("sweep the experiment first");
    Times times(space.size());
    for (const Variant& variant : results.variants)
        if (variant.isUsable())
            times[space.find(variant.settings).value()] = variant.time->median();
    for (const double margin : {1.05, 1.0}) {
        const double enough = margin * static_cast<double>(results.fastest()->time->median());
        fmt::print("{} of {} variants are within {:.0f}% of the best\n",
                   std::ranges::count_if(times, [&](auto time) { return time && *time <= enough; }),
                   space.size(), 100 * (margin - 1));
        for (const Strategy strategy : {Strategy::Random, Strategy::Guided}) {
            std::vector<std::size_t> needed(seedCount);
            for (int seed = 0; seed < seedCount; ++seed)
                needed[seed] = variantsNeeded(Search(space, strategy, seed), times, enough, jobs);
            std::ranges::sort(needed);
            fmt::print("  {} finds one after a median of {}; nine seeds in ten need at most {}\n",
                       nameOf(strategy), needed[seedCount / 2], needed[seedCount * 9 / 10]);
        }
    }
}

} // namespace

int main(int argc, char** argv) {
    try {
        replay(loadExperiment(argc > 1 ? argv[1] : "experiment.toml"), argc > 2 ? std::stoul(argv[2]) : 1);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
