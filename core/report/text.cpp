#include "core/api/names.h"
#include "core/base/words.h"
#include "core/findings/wording.h"
#include "core/model/sites.h"
#include "core/model/statistics.h"
#include "core/query/bottleneck.h"
#include "core/query/commands.h"
#include "core/query/kernel_profiles.h"
#include "core/report/profiles.h"
#include "core/report/report.h"
#include "core/report/table.h"

namespace clscope::report {
namespace {

using model::Model;

std::string totalOf(const model::DeviceTimes& times) {
    return times.measured == 0 ? "not available"
                               : formatDuration(times.total) + (times.estimated ? " (estimate)" : "");
}

std::string callsInProgress(const Model& model) {
    std::string text;
    for (const model::ThreadId id : model.threads.ids()) {
        for (const model::CallId call : model[id].inProgress) {
            const std::string site = describeSite(model, call);
            text += fmt::format("In progress at the end: {} on {}{}{}\n", findings::functionOf(model, call),
                                nameOf(model, id), site.empty() ? "" : ", at ", site);
        }
    }
    return text;
}

/// The parts of a device's time, which add up, and the lines behind its idle time.
std::string timeTables(const Model& model, const query::Overview& narrowed, const query::DeviceTime& time) {
    constexpr std::size_t mostSites = 8;
    std::vector<Row> parts{{"Time", "total", "share"}};
    for (std::size_t use = 0; use < query::timeUseCount; ++use)
        if (time.parts[use] > 0)
            parts.push_back({std::string(titleOf(static_cast<query::TimeUse>(use), time.timed)),
                             formatDuration(time.parts[use]),
                             query::formatShare(time.parts[use], narrowed.span)});
    parts.push_back({"In all", formatDuration(narrowed.span)});
    std::vector<Row> sites{{time.timed ? "Idle" : "Host", "total", "times", "where"}};
    for (const query::IdleSite& site : time.sites | std::views::take(mostSites))
        sites.push_back({std::string(titleOf(site.cause, time.timed)), formatDuration(site.time),
                         formatCount(site.count), describePlace(model, site)});
    return fmt::format("\n{}{}\n", time.device ? "On " + nameOf(model, time.device) + ":\n" : "",
                       describeBottleneck(model, narrowed, time)) +
           table("lrr", parts) + table("lrrl", sites);
}

std::string transferSiteTable(const Model& model, const query::Scope& scope) {
    constexpr std::size_t mostGroups = 8;
    std::vector<Row> rows{{"Transfers by line", "object", "count", "bytes", "device time"}};
    for (const query::TransferGroup& group : query::transferGroups(model, scope.range, scope.filter)) {
        const model::CallId call = model[group.first].call;
        rows.push_back({query::describeCall(model, call),
                        nameOf(model, model[call].subject) +
                            (group.objects > 1 ? " and " + formatCount(group.objects - 1) + " like it" : ""),
                        formatCount(group.times.count), formatBytes(group.bytes), totalOf(group.times)});
    }
    return table("llrrr", rows, mostGroups);
}

std::string kernelTable(const model::Model& model, const query::Overview& narrowed) {
    std::vector<Row> rows{{"Kernels", "launches", "device time", "median", "p99"}};
    const auto checked = checkedLaunchesByKernel(model);
    for (const auto& [name, kernel, times] : narrowed.kernels) {
        rows.push_back({checked.contains(name) ? name + " (instrumented)" : name, formatCount(times.count),
                        totalOf(times)});
        if (times.measured > 0)
            rows.back().insert(rows.back().end(), {formatDuration(times.median), formatDuration(times.p99)});
    }
    return table("lrrrr", rows);
}

std::string profileTables(const Model& model, const query::Scope& scope) {
    constexpr std::size_t mostProfiles = 8;
    const std::vector<query::KernelProfile> profiles =
        query::kernelProfiles(model, scope.range, scope.matches());
    std::string text;
    for (const query::KernelProfile& profile : profiles | std::views::take(mostProfiles))
        text +=
            fmt::format("\nProfile of {}, {}\n{}", model[profile.kernel].name, describeSize(model, profile),
                        profileText(profile.countsIn(model), profile.time, describeTime(model, profile)));
    if (profiles.size() > mostProfiles)
        text += fmt::format("\nAnd {} more: --filter KERNEL shows one.",
                            formatCount(profiles.size() - mostProfiles));
    return profiles.empty() ? text : fmt::format("{}\n{}\n", text, query::countsAreOfSource);
}

/// A line for each of the kernels that took longest.
std::string boundsOfKernels(const Model& model) {
    constexpr std::size_t mostKernels = 3;
    std::string text;
    const std::vector<query::KernelProfile> profiles = query::kernelProfiles(model);
    for (const query::KernelProfile& profile : profiles | std::views::take(mostKernels))
        if (const auto bound = query::boundOf(profile.countsIn(model), profile.time))
            text += fmt::format("Kernel '{}': {}\n", model[profile.kernel].name,
                                describeBound(profile.countsIn(model), *bound));
    return profiles.empty() ? text : text + "`clscope report` has the work of each kernel line.\n";
}

std::string transferTable(const Model& model, const query::Scope& scope) {
    std::vector<Row> rows{{"Transfers", "count", "bytes", "device time", "bandwidth"}};
    for (const model::TransferStatistics& transfers : transferStatistics(model, scope.range, scope.matches()))
        rows.push_back({std::string(api::kindName(transfers.kind)), formatCount(transfers.times.count),
                        formatBytes(transfers.bytes), totalOf(transfers.times),
                        transfers.bytesPerSecond > 0 ? formatBandwidth(transfers.bytesPerSecond) : ""});
    return table("lrrrr", rows);
}

std::string objectTable(const Model& model) {
    std::array<std::array<std::uint64_t, 4>, api::objectKindCount> byState{};
    for (const model::ObjectId id : model.objects.ids())
        if (const model::Object& object = model[id]; object.origin == model::Origin::Created)
            ++byState[static_cast<std::size_t>(object.kind)][static_cast<std::size_t>(object.state())];
    std::vector<Row> rows{{"Objects", "created", "most at once", "held", "lingering", "destroyed"}};
    for (std::size_t kind = 0; kind < api::objectKindCount; ++kind) {
        const model::KindTotals& totals = model.kinds[kind];
        if (totals.created == 0)
            continue;
        rows.push_back({std::string(api::kindName(static_cast<api::ObjectKind>(kind))),
                        formatCount(totals.created), formatCount(totals.alive.peak().value)});
        for (const model::State state :
             {model::State::Held, model::State::Lingering, model::State::Destroyed})
            rows.back().push_back(formatCount(byState[kind][static_cast<std::size_t>(state)]));
    }
    return table("lrrrrr", rows);
}

std::string memoryTable(const Model& model, const query::Scope& scope) {
    std::vector<Row> rows{{"Memory", "peak", "at the end"}};
    const auto add = [&](const std::string& name, const model::Series& series) {
        rows.push_back({name, formatBytes(scope.peakOf(series)), formatBytes(scope.lastOf(series))});
    };
    add("requested", model.requestedBytes);
    add("touched", model.touchedBytes);
    for (const model::ProcessId id : model.processes.ids())
        if (!model[id].resident.steps().empty())
            add(model.processes.size() == 1 ? "resident"
                                            : fmt::format("resident in process {}", model[id].systemId),
                model[id].resident);
    return table("lrr", rows, 8);
}

std::string errorTable(const Model& model, const query::Scope& scope) {
    std::vector<Row> rows{{"Errors", "call", "count", "first at"}};
    for (const model::ErrorCount& error : errorCounts(model, scope.range, scope.matches()))
        rows.push_back({api::errorName(error.code), std::string(api::signature(error.function).name),
                        formatCount(error.count), describeSite(model, error.first)});
    return table("llrl", rows);
}

std::string callTable(const query::CallTotals& calls) {
    std::multimap<std::uint64_t, std::size_t, std::greater<>> byCount;
    for (std::size_t i = 0; i < api::functionCount; ++i)
        if (calls.countByFunction[i] > 0 && api::signatures[i].effect.role != api::Role::Callback)
            byCount.emplace(calls.countByFunction[i], i);
    std::vector<Row> rows{{"Calls", "count", "host time"}};
    for (const auto& [count, i] : byCount)
        rows.push_back({std::string(api::signatures[i].name), formatCount(count),
                        formatDuration(calls.timeByFunction[i])});
    return table("lrr", rows, api::functionCount);
}

std::string totals(const Model& model) {
    std::uint64_t launches = 0;
    for (const model::CommandId id : model.commands.ids())
        launches += model[id].accepted && model[id].launch ? 1 : 0;
    return fmt::format(
        "{}{} in {}{}, {}, at most {} requested.\n", counted(model.callCount, "call"),
        model.failedCalls.empty() ? "" : fmt::format(" ({} failed)", formatCount(model.failedCalls.size())),
        counted(model.threads.size(), "thread"),
        model.processes.size() > 1 ? " of " + counted(model.processes.size(), "process") : "",
        counted(launches, "kernel launch"), formatBytes(model.requestedBytes.peak().value));
}

/// How the run went, in a few lines.
std::string overview(const Model& model, const std::string& program) {
    std::string text = fmt::format("{} {}.\n", program, describeEnding(model));
    if (model.callCount > 0)
        text += totals(model) + callsInProgress(model) + describeTracingCost(model) + '\n';
    return text;
}

} // namespace

std::string asText(const Model& model, const findings::Analysis& analysis, const query::Scope& scope) {
    std::string text = overview(model, shellLine(model.recording.command));
    if (!scope.isWhole())
        text += "\n" + scope.describe() + " The table of objects is of the whole run.\n";
    if (model.callCount > 0) {
        const query::Overview narrowed = query::takeOverview(model, scope.range, scope.filter);
        for (const query::DeviceTime& time : narrowed.devices)
            text += timeTables(model, narrowed, time);
        text += kernelTable(model, narrowed) + profileTables(model, scope) + transferTable(model, scope) +
                transferSiteTable(model, scope) + objectTable(model) + memoryTable(model, scope) +
                errorTable(model, scope) + callTable(narrowed.calls);
    }
    // The findings come last, so that they are still on the screen when the output ends.
    if (!analysis.findings.empty())
        text += fmt::format("\nFindings: {}\n\n{}", countFindings(analysis.findings),
                            findingsAsText(model, analysis.findings));
    else if (model.callCount > 0)
        text += (scope.isWhole() ? "\nNo findings. " : "\nNo findings in this part. ") +
                analysis.coverage.scope + '\n';
    if (!analysis.coverage.complete())
        text += '\n' + gapsAsText(analysis.coverage);
    return printable(text);
}

std::string closingSummary(const Model& model, const findings::Analysis& analysis) {
    constexpr std::size_t maxShown = 5;
    const std::vector<std::string>& command = model.recording.command;
    std::string text = "clscope: " + overview(model, command.empty() ? "the program" : command.front());
    text += boundsOfKernels(model);
    std::vector<findings::Finding> mistakes = analysis.findings;
    std::erase_if(mistakes, [](const findings::Finding& finding) { return finding.isProbe; });
    const Findings shown = Findings(mistakes).first(std::min(mistakes.size(), maxShown));
    if (!shown.empty())
        text += '\n' + findingsAsText(model, shown) + '\n';
    text += gapsAsText(analysis.coverage);
    if (model.callCount > 0 && mistakes.empty())
        text += "No findings. " + analysis.coverage.scope + '\n';
    else if (model.callCount > 0)
        text += findings::capitalized(countFindings(mistakes)) +
                (shown.size() < mistakes.size() ? "; `clscope report` shows them all.\n" : ".\n");
    return printable(text);
}

} // namespace clscope::report
