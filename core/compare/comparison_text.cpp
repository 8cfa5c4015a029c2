#include "core/base/words.h"
#include "core/compare/comparison.h"
#include "core/findings/wording.h"
#include "core/model/sites.h"
#include "core/query/tracing_cost.h"
#include "core/report/table.h"

#include <fmt/core.h>

namespace clscope::compare {
namespace {

using report::countCell;
using report::Table;
using report::textCell;

Table beforeAndAfter(const std::string& title) {
    return {.columns = {{title, "", Table::Kind::Text}, {"before"}, {"after"}, {"change"}},
            .mostRows = SIZE_MAX};
}

/// The kernels of one program share its changes, though an edit may touch only one.
bool hasEditedLines(const KernelChange& kernel) {
    return kernel.build.optionsDiffer || kernel.build.deviceDiffers ||
           std::ranges::any_of(kernel.lines.lines,
                               [](const LineChange& line) { return !line.before || !line.after; });
}

std::string kernelLines(const Comparison& comparison) {
    Table table{.columns = {{"Kernels", "", Table::Kind::Text},
                            {"launches"},
                            {"total"},
                            {"median (quartiles)"},
                            {"median's change"}},
                .mostRows = SIZE_MAX};
    // The kernels of one program share its changes.
    std::map<std::vector<std::string>, std::vector<std::string>> kernelsByChange;
    for (const KernelChange& kernel : comparison.kernels) {
        table.rows.push_back({textCell(kernel.name), {}, {}, {}, textCell(describeVerdict(kernel))});
        for (const auto& [side, times] : {std::pair("  before", kernel.before), {"  after", kernel.after}})
            if (times.count > 0)
                table.rows.push_back({textCell(side), countCell(times.count), report::totalTimeCell(times),
                                      textCell(describeSpread(times))});
        if (!kernel.build.lines.empty())
            kernelsByChange[kernel.build.lines].push_back("'" + kernel.name + "'");
    }
    std::string text = report::asText(table);
    for (const auto& [lines, kernels] : kernelsByChange)
        text +=
            fmt::format("\nChanged for kernel {}:\n  {}\n", findings::listed(kernels), joined(lines, "\n  "));
    for (const KernelChange& kernel : comparison.kernels)
        if (!kernel.lines.lines.empty() && hasEditedLines(kernel))
            text += fmt::format("\nThe lines of '{}', in one launch:", kernel.name) +
                    report::asText(lineChangeTable(kernel.lines));
    return text;
}

std::string callLines(const Comparison& comparison) {
    const bool areWhole = comparison.before.isWhole() && comparison.after.isWhole();
    Table table = beforeAndAfter(areWhole ? "Calls that changed" : "Calls in what was recorded");
    for (const auto& [name, before, after] : comparison.calls)
        if (before != after)
            table.rows.push_back({textCell(name), countCell(before), countCell(after),
                                  textCell(describeChange(before, after))});
    if (!table.rows.empty())
        return report::asText(table);
    return fmt::format("\nEvery function was called equally often{}.\n",
                       areWhole ? "" : " in what was recorded");
}

/// Whether timing slowed one run, and the other was timed in another way.
bool differInTiming(const Comparison& comparison) {
    return comparison.before.recording.deviceTiming != comparison.after.recording.deviceTiming &&
           (comparison.before.isSlowedByTiming || comparison.after.isSlowedByTiming);
}

/// Under the options that build copies of kernels, what clscope adds depends on its caches and its budgets.
bool haveLikeOverheads(const Comparison& comparison) {
    const session::Recording &before = comparison.before.recording, &after = comparison.after.recording;
    return query::instrumentingOptions(before) == query::instrumentingOptions(after) &&
           !before.checkKernels && !before.profileKernels && !differInTiming(comparison);
}

std::string findingLines(const Comparison& comparison) {
    const std::vector<OpenFinding>& open = comparison.openFindings;
    std::string text =
        fmt::format("\nFindings: {} new, {} fixed, {} remaining{}\n", comparison.newFindings.size(),
                    comparison.fixedFindings.size(), comparison.remainingFindings.size(),
                    open.empty() ? "" : fmt::format(", {} not known", open.size()));
    const auto add = [&](std::string_view status, const PlacedFinding& finding) {
        text += fmt::format("  {:<9}  {} [{}] {}\n{:13}{}\n", status, nameOf(finding.severity),
                            nameOf(finding.rule), describePlace(finding), "", finding.message);
    };
    for (const auto& [status, list] : {std::pair("new", &comparison.newFindings),
                                       {"fixed", &comparison.fixedFindings},
                                       {"remaining", &comparison.remainingFindings}})
        for (const PlacedFinding& finding : *list)
            add(status, finding);
    for (const auto& [finding, isOfAfter, reason] : open) {
        add("not known", finding);
        text += fmt::format("{:13}Only {}, but {}.\n", "", isOfAfter ? "after" : "before", reason);
    }
    return text;
}

} // namespace

std::string_view nameOf(Verdict verdict) {
    constexpr std::array names{"slower",    "faster", "similar", "within spread", "too few launches",
                               "not timed", "added",  "removed", "instrumented",  "not seen"};
    return names.at(static_cast<std::size_t>(verdict));
}

std::string describeChange(double before, double after) {
    if (before == after)
        return "same";
    if (before == 0)
        return "new";
    const double ratio = after / before;
    const double percent = 100 * (ratio - 1);
    return ratio >= 3 ? fmt::format("×{:.1f}", ratio)
                      : fmt::format("{:+.{}f}%", percent,
                                    std::abs(percent) < 10 || (ratio > 0 && ratio < 0.05) ? 1 : 0);
}

std::string describeSpread(const model::DeviceTimes& times) {
    if (times.measured < 2)
        return times.measured == 0 ? "not available" : formatDuration(times.median);
    return fmt::format("{} ({} to {})", formatDuration(times.median), formatDuration(times.lowerQuartile),
                       formatDuration(times.upperQuartile));
}

std::string describeVerdict(const KernelChange& kernel) {
    if (kernel.verdict == Verdict::Instrumented || kernel.verdict == Verdict::NotSeen)
        return fmt::format("{}: {}", notComparable, nameOf(kernel.verdict));
    if (kernel.before.measured == 0 || kernel.after.measured == 0)
        return std::string(nameOf(kernel.verdict));
    return fmt::format("{}, {}", describeChange(kernel.before.median, kernel.after.median),
                       nameOf(kernel.verdict));
}

std::string describePlace(const PlacedFinding& finding) {
    const bool placed = !finding.site.file.empty() || !finding.site.module.empty();
    return std::string(finding.call) + (placed ? " at " + model::placeOf(finding.site) : "");
}

std::vector<TotalChange> describeTotals(const Comparison& comparison) {
    const bool ofProgram = comparison.before.isWhole() && comparison.after.isWhole();
    const bool ofHost = ofProgram && haveLikeOverheads(comparison);
    const auto total = [&](std::string_view name, auto member, auto format, bool isComparable) {
        const auto before = comparison.before.*member;
        const auto after = comparison.after.*member;
        return TotalChange{name, format(before), format(after),
                           isComparable ? describeChange(before, after) : std::string(notComparable)};
    };
    const std::optional<Nanoseconds> idleBefore = comparison.before.deviceIdle,
                                     idleAfter = comparison.after.deviceIdle;
    const auto idle = [](const Profile& profile) {
        return profile.deviceIdle
                   ? (profile.isIdleEstimated ? "≈ " : "") + formatDuration(*profile.deviceIdle)
                   : "not available";
    };
    return {total("Wall time", &Profile::wall, formatDuration, ofHost),
            {"Device idle", idle(comparison.before), idle(comparison.after),
             idleBefore && idleAfter && ofHost ? describeChange(*idleBefore, *idleAfter)
                                               : std::string(notComparable)},
            total("Host waiting", &Profile::hostWaiting, formatDuration, ofHost),
            total("Bytes moved", &Profile::bytesMoved, formatBytes, ofProgram),
            total("Calls", &Profile::calls, formatCount, ofProgram),
            total("Failed calls", &Profile::failedCalls, formatCount, ofProgram),
            total("Peak requested", &Profile::peakRequested, formatBytes, ofProgram),
            total("Peak touched", &Profile::peakTouched, formatBytes, ofProgram),
            total("Peak resident", &Profile::peakResident, formatBytes, ofHost)};
}

Table iterationTable(const Comparison& comparison) {
    const auto &before = comparison.before.iteration, &after = comparison.after.iteration;
    const bool isChecked =
        comparison.before.recording.checkKernels || comparison.after.recording.checkKernels;
    const LikeTimes like = haveLikeOverheads(comparison) ? LikeTimes::All
                           : isChecked                   ? LikeTimes::None
                                                         : LikeTimes::OfCommands;
    return before && after ? iterationTable(*before, *after, like) : Table();
}

std::vector<std::string> caveatsOf(const Comparison& comparison) {
    std::vector<std::string> caveats;
    for (const auto& [side, profile] :
         {std::pair("earlier", &comparison.before), {"later", &comparison.after}}) {
        if (!profile->headline.empty())
            caveats.push_back(fmt::format("In the {} run: {}", side, profile->headline));
        if (!profile->isWhole())
            caveats.push_back(
                fmt::format("The {} run {}, so its totals are not those of the whole program.", side,
                            profile->shortfall.empty() ? "has skipped parts" : profile->shortfall));
        if (const std::string options = query::instrumentingOptions(profile->recording); !options.empty())
            caveats.push_back(fmt::format(
                "The {} run's wall time, idle time{} are instrumented by {}.", side,
                profile->recording.checkKernels ? ", waiting and kernel times" : " and waiting", options));
    }
    if (differInTiming(comparison))
        caveats.push_back(fmt::format("Only the {} run has --device-timing all, which may have slowed it.",
                                      comparison.before.isSlowedByTiming ? "earlier" : "later"));
    if (!comparison.before.data != !comparison.after.data)
        caveats.push_back(fmt::format("Data was not compared, since only the {} run has --contents.",
                                      comparison.before.data ? "earlier" : "later"));
    return caveats;
}

std::string asText(const Comparison& comparison) {
    Table totals = beforeAndAfter("Totals");
    for (const TotalChange& total : describeTotals(comparison))
        totals.rows.push_back(
            {textCell(total.name), textCell(total.before), textCell(total.after), textCell(total.change)});
    const std::vector<std::string> caveats = caveatsOf(comparison);
    return fmt::format("Before: {}\nAfter:  {}\n", comparison.before.command, comparison.after.command) +
           (caveats.empty() ? "" : '\n' + joined(caveats, "\n") + '\n') +
           (comparison.data ? '\n' + comparison.data->describe() + '\n' : "") +
           report::asText(iterationTable(comparison)) + report::asText(totals) + kernelLines(comparison) +
           callLines(comparison) + findingLines(comparison);
}

} // namespace clscope::compare
