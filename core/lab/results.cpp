#include "core/lab/results.h"

#include "core/base/quantile.h"
#include "core/data/struct_comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace clscope::lab {

data::Agreement BufferStatus::agreementWith(const data::SharedArray& reference) const {
    if (layout.fields.empty() || reference->type.scalar != contents->type.scalar)
        return compare(contents, reference, toleranceAgainst(*reference));
    return compareStructs(*contents, *reference, layout, tolerance);
}

std::string BufferStatus::describe() const {
    if (layout.fields.empty())
        return data::Array{type, shape}.describe();
    return fmt::format("{}[{}]", layout.name, bytes / layout.bytes);
}

const BufferStatus* MemoryStatus::find(std::string_view name) const {
    const auto found = std::ranges::find(buffers, name, &BufferStatus::name);
    return found == buffers.end() ? nullptr : &*found;
}

Nanoseconds Measurement::quantile(double share) const {
    std::vector<Nanoseconds> copy = times;
    return quantileOf(copy, share);
}

double Measurement::gigabytesPerSecond() const {
    return median() > 0 ? static_cast<double>(bytes) / static_cast<double>(median()) : 0;
}

double Measurement::gigaflopsPerSecond() const {
    return median() > 0 ? flops / static_cast<double>(median()) : 0;
}

bool Measurement::isWithinNoiseOf(Nanoseconds otherMedian, Nanoseconds otherSpread) const {
    constexpr std::size_t fewestForASpread = 3;
    return times.size() < fewestForASpread || std::abs(median() - otherMedian) <= spread() + otherSpread;
}

std::string Measurement::describe() const {
    const char* clock = onHostClock ? " (host clock: the driver has no device times)" : "";
    if (!repeated)
        return fmt::format("{}, one checked launch, not the kernel's own time{}", formatDuration(median()),
                           clock);
    return fmt::format("median {}, spread {}, {} to {} in {}{}{}", formatDuration(median()),
                       formatDuration(spread()), formatDuration(times.front()), formatDuration(times.back()),
                       counted(times.size(), "launch"), clock,
                       bytes > 0 ? fmt::format("; {} for {}", formatBandwidth(1e9 * gigabytesPerSecond()),
                                               formatBytes(bytes))
                                 : "") +
           (flops > 0 ? fmt::format("; {:.2f} GFLOP/s", gigaflopsPerSecond()) : "");
}

bool RunResult::hasTellingCheck() const {
    return !std::ranges::all_of(checks, &Check::heldFromStart);
}

data::Notes RunResult::uncheckedSteps() const {
    data::Notes reasons;
    for (const StepResult& step : steps)
        if (const std::string reason = "the kernel checks could not run: " + step.whyUnchecked;
            !step.whyUnchecked.empty() && std::ranges::count(reasons, reason) == 0)
            reasons.push_back(reason);
    return reasons;
}

data::Notes RunResult::doubts() const {
    if (steps.empty())
        return {"it was not run"};
    data::Notes reasons = uncheckedSteps();
    if (!hasTellingCheck())
        reasons.emplace_back(checks.empty()
                                 ? "no buffer has expected contents"
                                 : "every checked buffer held its expected values from the start, so a "
                                   "kernel that does nothing would pass too");
    return reasons;
}

} // namespace clscope::lab
