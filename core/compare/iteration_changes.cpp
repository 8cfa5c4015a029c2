#include "core/compare/iteration_changes.h"

#include "core/compare/comparison.h"
#include "core/query/bottleneck.h"
#include "core/query/commands.h"

#include <fmt/core.h>

#include <cmath>

namespace clscope::compare {

std::optional<IterationProfile> iterationOf(const model::Model& model, const query::Overview& overview) {
    const query::Loop* loop = overview.loops.lead();
    if (!loop)
        return std::nullopt;
    const auto count = std::ssize(loop->iterations);
    const auto each = [count](std::uint64_t sum) {
        return static_cast<double>(sum) / static_cast<double>(count);
    };
    query::TransferSizes sizes(model);
    std::uint64_t bytes = 0;
    for (auto [row, end] = query::commandsWithin(model, loop->enqueued); row < end; ++row)
        bytes += model[model::CommandId(row)].accepted ? sizes.moved(model::CommandId(row)) : 0;
    IterationProfile profile{
        .iterations = loop->iterations.size(),
        .lowerQuartile = loop->lowerQuartile,
        .median = loop->median,
        .upperQuartile = loop->upperQuartile,
        .launches = each(loop->launches),
        // The calls of the last iteration have no next one to end them.
        .calls =
            static_cast<double>(model.callsBefore(model[model[loop->iterations.back().first].call].start) -
                                model.callsBefore(loop->enqueued.from)) /
            static_cast<double>(count - 1),
        .bytesMoved = each(bytes)};
    if (const query::DeviceTime time = meanIteration(overview, 0); time.timed) {
        profile.busy = time.busy();
        profile.idle = time.idle();
        profile.estimated = time.estimated;
        for (const model::KernelStatistics& kernel : overview.loopKernels)
            profile.kernels[kernel.name] = kernel.times.total / count;
    }
    return profile;
}

report::Table iterationTable(const IterationProfile& before, const IterationProfile& after, LikeTimes like) {
    using report::textCell;
    report::Table table{
        .columns = {{"One iteration", "", report::Table::Kind::Text}, {"before"}, {"after"}, {"change"}}};
    const auto addTimes = [&](const std::string& name, Nanoseconds one, Nanoseconds other, bool isOfDevice,
                              LikeTimes needed) {
        const auto cell = [&](const IterationProfile& side, Nanoseconds time) {
            return textCell((isOfDevice && side.estimated ? "≈ " : "") + formatDuration(time));
        };
        table.rows.push_back(
            {textCell(name), cell(before, one), cell(after, other),
             textCell(like >= needed ? describeChange(one, other) : std::string(notComparable))});
    };
    const auto addMeans = [&](std::string_view name, double IterationProfile::* member, auto format) {
        const std::string one = format(before.*member), other = format(after.*member);
        table.rows.push_back(
            {textCell(name), textCell(one), textCell(other),
             textCell(one == other ? "same" : describeChange(before.*member, after.*member))});
    };
    const auto number = [](double mean) {
        return mean < 100 ? fmt::format("{:.3g}", mean) : formatCount(std::llround(mean));
    };
    table.rows.push_back(
        {textCell("Iterations"), report::countCell(before.iterations), report::countCell(after.iterations)});
    addTimes("Time (median)", before.median, after.median, false, LikeTimes::All);
    if (like == LikeTimes::All && before.median != after.median &&
        after.lowerQuartile <= before.upperQuartile && before.lowerQuartile <= after.upperQuartile)
        table.rows.back().back().text += fmt::format(", {}", nameOf(Verdict::WithinSpread));
    addMeans("Launches", &IterationProfile::launches, number);
    if (const auto [fewer, more] = std::minmax(before.launches, after.launches); more >= 4 * fewer)
        table.rows.back().back().text += ", so these may be different loops";
    addMeans("Calls", &IterationProfile::calls, number);
    addMeans("Bytes moved", &IterationProfile::bytesMoved,
             [](double mean) { return formatBytes(std::llround(mean)); });
    if (!before.busy || !after.busy)
        return table;
    addTimes("Device idle", *before.idle, *after.idle, true, LikeTimes::All);
    addTimes("Device busy", *before.busy, *after.busy, true, LikeTimes::OfCommands);

    std::map<std::string, std::array<Nanoseconds, 2>> byName;
    for (const auto& [name, time] : before.kernels)
        byName[name][0] = time;
    for (const auto& [name, time] : after.kernels)
        byName[name][1] = time;
    std::vector<std::pair<std::string, std::array<Nanoseconds, 2>>> kernels(byName.begin(), byName.end());
    std::ranges::stable_sort(kernels, std::greater(), [](const auto& kernel) {
        return std::abs(kernel.second[1] - kernel.second[0]);
    });
    for (const auto& [name, times] : kernels)
        addTimes("  " + name, times[0], times[1], true, LikeTimes::OfCommands);
    return table;
}

} // namespace clscope::compare
