#include "core/base/words.h"
#include "core/findings/coverage.h"
#include "core/findings/wording.h"
#include "core/model/sites.h"
#include "core/model/statistics.h"
#include "core/query/bottleneck.h"
#include "core/query/kernel_profiles.h"
#include "core/query/tracing_cost.h"
#include "core/report/attachments.h"
#include "core/report/profiles.h"
#include "core/report/report.h"
#include "core/report/session_tables.h"

#include <set>

namespace clscope::report {
namespace {

using model::Model;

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

std::string timeTables(const Model& model, const query::Overview& narrowed, std::size_t device) {
    const query::DeviceTime& time = narrowed.devices[device];
    std::string text = fmt::format("\n{}{}\n", time.device ? "On " + nameOf(model, time.device) + ":\n" : "",
                                   describeBottleneck(model, narrowed, device));
    if (const query::Loop* loop = narrowed.loops.lead()) {
        const query::DeviceTime iteration = meanIteration(narrowed, device);
        if (const std::string unevenness = describeUnevenness(model, *loop); !unevenness.empty())
            text += unevenness + '\n';
        text += describeStartUp(model, narrowed, device) + '\n' +
                asText(timeTable(model, iteration, "One iteration, on average")) +
                asText(idleTable(model, iteration)) +
                (device == 0 ? asText(iterationKernelTable(narrowed)) : "");
        return text +
               asText(timeTable(model, time, narrowed.narrowed ? "All of this range" : "The whole run"));
    }
    return text + asText(timeTable(model, time)) + asText(idleTable(model, time));
}

/// A kernel's other sizes go to the end, so that they don't crowd out other kernels.
std::vector<query::KernelProfile> eachKernelFirst(const Model& model,
                                                  const std::vector<query::KernelProfile>& profiles) {
    std::set<std::string_view> seen;
    std::vector<query::KernelProfile> first, later;
    for (const query::KernelProfile& profile : profiles)
        (seen.insert(model[profile.kernel].name).second ? first : later).push_back(profile);
    first.insert(first.end(), later.begin(), later.end());
    return first;
}

std::string profileTables(const Model& model, const query::Scope& scope) {
    constexpr std::size_t mostProfiles = 8;
    const std::vector<query::KernelProfile> profiles =
        eachKernelFirst(model, query::kernelProfiles(model, scope.range, scope.matches()));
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
    const std::vector<query::KernelProfile> profiles = eachKernelFirst(model, query::kernelProfiles(model));
    for (const query::KernelProfile& profile : profiles | std::views::take(mostKernels))
        if (const auto bound = query::boundOf(profile.countsIn(model), profile.time))
            text += fmt::format("Kernel '{}': {}\n", model[profile.kernel].name, bound->message());
    return profiles.empty() ? text
                            : text + "`clscope report` has the time and the work of each kernel line.\n";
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
        text += totals(model) + callsInProgress(model) + query::describeTracingCost(model) + '\n';
    return text;
}

} // namespace

std::string asText(const Model& model, const Digest& digest, const query::Scope& scope) {
    const auto& [analysis, narrowed] = digest;
    std::string text = headlineAsText(analysis.coverage.headline) +
                       overview(model, shellLine(model.recording.command)) + attachmentsAsText(model);
    if (!scope.isWhole())
        text += "\n" + scope.describe() + " The table of objects is of the whole run.\n";
    if (model.callCount > 0) {
        for (std::size_t device = 0; device < narrowed.devices.size(); ++device)
            text += timeTables(model, narrowed, device);
        text += asText(loopTable(model, narrowed.loops)) + asText(kernelTable(model, narrowed.kernels)) +
                profileTables(model, scope);
        for (const Table& table :
             {transferTable(transferStatistics(model, scope.range, scope.matches())),
              transferSiteTable(model, scope), objectTable(model), memoryTable(model, scope),
              errorTable(model, errorCounts(model, scope.range, scope.matches())),
              callTable(model, narrowed.calls)})
            text += asText(table);
    }
    // The findings come last, so that they are still on the screen when the output ends.
    if (!analysis.findings.empty())
        text += fmt::format("\nFindings: {}\n\n{}", countFindings(analysis.findings),
                            findingsAsText(model, analysis.findings));
    else if (model.callCount > 0)
        text += '\n' +
                (scope.isWhole() ? describeNoFindings(analysis.coverage)
                                 : "No findings in this part. " + analysis.coverage.scope) +
                '\n';
    if (!analysis.coverage.complete())
        text += '\n' + gapsAsText(analysis.coverage);
    return printable(text);
}

std::string closingSummary(const Model& model, const findings::Analysis& analysis) {
    constexpr std::size_t maxShown = 5;
    const std::vector<std::string>& command = model.recording.command;
    std::string text = headlineAsText(analysis.coverage.headline) +
                       "clscope: " + overview(model, command.empty() ? "the program" : command.front());
    text += boundsOfKernels(model);
    std::vector<findings::Finding> mistakes = analysis.findings;
    std::erase_if(mistakes, [](const findings::Finding& finding) { return finding.isProbe; });
    const Findings shown = Findings(mistakes).first(std::min(mistakes.size(), maxShown));
    if (!shown.empty())
        text += '\n' + findingsAsText(model, shown) + '\n';
    text += gapsAsText(analysis.coverage);
    if (model.callCount > 0 && mistakes.empty())
        text += describeNoFindings(analysis.coverage) + '\n';
    else if (model.callCount > 0)
        text += findings::capitalized(countFindings(mistakes)) +
                (shown.size() < mistakes.size() ? "; `clscope report` shows them all.\n" : ".\n");
    return printable(text);
}

} // namespace clscope::report
