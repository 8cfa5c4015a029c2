#include "core/query/tracing_cost.h"

#include "core/api/timing.h"
#include "core/base/words.h"
#include "core/model/lanes.h"
#include "core/model/statistics.h"

#include <fmt/core.h>

namespace clscope::query {
using namespace model;

namespace {

constexpr std::uint64_t manyCommands = 1'000;

struct TimingTally {
    std::uint64_t measured = 0;
    /// Those that are not much longer than what a GPU's driver spends on timing.
    std::uint64_t lengthened = 0;
    Nanoseconds cost = 0;

    explicit TimingTally(const Model& model) {
        for (const CommandId id : model.commands.ids()) {
            const Nanoseconds own = timingCostOf(model, model[id]);
            measured += model[id].measured() ? 1 : 0;
            lengthened += own > api::costOfReadingTimes && model[id].duration.ns() < 2 * own ? 1 : 0;
            cost += own;
        }
    }
    bool isMuchOf(Nanoseconds run) const { return measured >= manyCommands && cost * 20 > run; }
};

bool timesAll(const Model& model) {
    return model.recording.deviceTiming == session::DeviceTiming::All;
}

} // namespace

bool isSlowedByTiming(const Model& model) {
    return timesAll(model) && TimingTally(model).isMuchOf(model.end);
}

std::string instrumentingOptions(const session::Recording& recording) {
    std::vector<std::string> options;
    for (const auto& [isOn, option] : {std::pair(recording.checkKernels, "--check-kernels"),
                                       {recording.sanitize && !recording.checkKernels, "--sanitize"},
                                       {recording.profileKernels, "--profile-kernels"},
                                       {recording.contents, "--contents"},
                                       {!recording.captureLaunch.empty(), "--capture-launch"}})
        if (isOn)
            options.emplace_back(option);
    return joined(options, " and ");
}

std::string describeInstrumentedTimes(const session::Recording& recording) {
    const std::string options = instrumentingOptions(recording);
    if (options.empty())
        return {};
    return fmt::format("The run's length, the time in calls and the idle time are instrumented: they include "
                       "clscope's work for {}. {}",
                       options,
                       recording.checkKernels ? "So do the device times of checked kernels."
                                              : "The device times of commands are their own.");
}

std::string describeTracingCost(const Model& model) {
    if (model.callCount == 0)
        return {};
    if (!model.ending)
        return describeInstrumentedTimes(model.recording);
    Nanoseconds waited = 0;
    for (const Stall& stall : model.stalls)
        waited += stall.duration;
    const std::string stalls =
        waited > 0 ? fmt::format(", and the program waited {} for clscope", formatDuration(waited)) : "";
    // The layer's estimate is of writing calls down, which is the least of what these options cost.
    if (const std::string options = instrumentingOptions(model.recording); !options.empty())
        return fmt::format(
            "Tracing took an unknown part of the {} run{}. {} Record without {} to time the program.",
            formatDuration(model.end), stalls, describeInstrumentedTimes(model.recording), options);
    std::string text =
        fmt::format("Tracing took an estimated {} of the {} run{}.",
                    formatDuration(model.ending->estimatedOverhead), formatDuration(model.end), stalls);

    // The added build option makes a new key for the driver's cache. Whether that was there can't be seen.
    constexpr Nanoseconds noticeableBuilds = 100'000'000;
    if (const Nanoseconds builds = timeInBuilds(model); builds >= noticeableBuilds && !model.sources.empty())
        text +=
            fmt::format(" A first traced run also compiles again what the driver had cached: builds took {}.",
                        formatDuration(builds));

    const TimingTally timing(model);
    if (model.estimatedCommands > 0)
        text += fmt::format(" {} of {} were timed, and the others' times are estimates.",
                            formatCount(timing.measured),
                            counted(timing.measured + model.estimatedCommands, "command"));
    else if (timesAll(model) && timing.isMuchOf(model.end))
        text += fmt::format(" Timing all {} may have cost up to {} more inside the driver: --device-timing "
                            "auto avoids most of that.",
                            counted(timing.measured, "command"),
                            formatDuration(std::min(timing.cost, model.end)));
    if (model.commands.size() >= manyCommands && timing.lengthened * 2 > timing.measured)
        text +=
            " Most commands take only microseconds, and timing lengthens those on a GPU: their times and the "
            "device's busy share are upper limits.";
    return text;
}

} // namespace clscope::query
