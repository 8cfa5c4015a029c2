#include "core/compare/comparison.h"

#include "core/base/words.h"
#include "core/compare/finding_changes.h"
#include "core/findings/endings.h"
#include "core/model/loader.h"
#include "core/model/sites.h"
#include "core/query/commands.h"
#include "core/query/overview.h"
#include "core/query/tracing_cost.h"

namespace clscope::compare {
namespace {

Verdict judge(const model::DeviceTimes& before, const model::DeviceTimes& after) {
    constexpr std::uint64_t fewestLaunches = 3;
    constexpr double leastRatio = 1.05;
    if (before.instrumented || after.instrumented)
        return Verdict::Instrumented;
    if (before.measured == 0 || after.measured == 0)
        return Verdict::NotTimed;
    if (std::min(before.measured, after.measured) < fewestLaunches)
        return Verdict::TooFewLaunches;
    const auto [low, high] = std::minmax(before.median, after.median);
    if (static_cast<double>(high) < leastRatio * static_cast<double>(low))
        return Verdict::Similar;
    return after.lowerQuartile > before.upperQuartile   ? Verdict::Slower
           : before.lowerQuartile > after.upperQuartile ? Verdict::Faster
                                                        : Verdict::WithinSpread;
}

/// One kernel can take a few microseconds more at each launch for a whole run, as when the driver's threads
/// get other cores. Its spread within a run does not show that.
bool isShiftOfWholeRun(const KernelChange& change) {
    constexpr Nanoseconds largestShift = 10'000;
    return (change.verdict == Verdict::Faster || change.verdict == Verdict::Slower) &&
           change.build.sourceDiffers == false && change.build.lines.empty() &&
           std::abs(change.after.median - change.before.median) < largestShift;
}

std::vector<KernelChange> compareKernels(const Profile& before, const Profile& after) {
    std::map<std::string, std::array<model::DeviceTimes, 2>> byName;
    for (const model::KernelStatistics& kernel : before.kernels)
        byName[kernel.name][0] = kernel.times;
    for (const model::KernelStatistics& kernel : after.kernels)
        byName[kernel.name][1] = kernel.times;
    std::vector<KernelChange> changes;
    changes.reserve(byName.size());
    for (const auto& [name, times] : byName) {
        const Verdict verdict = times[0].count == 0 ? (before.isWhole() ? Verdict::Added : Verdict::NotSeen)
                                : times[1].count == 0
                                    ? (after.isWhole() ? Verdict::Removed : Verdict::NotSeen)
                                    : judge(times[0], times[1]);
        changes.push_back({name, times[0], times[1], verdict});
        if (before.builds.contains(name) && after.builds.contains(name))
            changes.back().build = compareBuilds(before.builds.at(name), after.builds.at(name));
        if (before.lines.contains(name) && after.lines.contains(name))
            changes.back().lines = compareLines(before.lines.at(name), after.lines.at(name));
        if (isShiftOfWholeRun(changes.back()))
            changes.back().verdict = Verdict::WithinSpread;
    }
    std::ranges::stable_sort(changes, std::greater(), [](const KernelChange& change) {
        return std::abs(change.after.total - change.before.total);
    });
    return changes;
}

std::vector<CallChange> compareCalls(const Profile& before, const Profile& after) {
    std::vector<CallChange> changes;
    for (std::size_t function = 0; function < api::functionCount; ++function) {
        const api::Signature& signature = api::signatures[function];
        const CallChange change{signature.name, before.callsByFunction[function],
                                after.callsByFunction[function]};
        if (change.before + change.after > 0 && signature.effect.role != api::Role::Callback)
            changes.push_back(change);
    }
    std::ranges::stable_sort(changes, std::greater(), [](const CallChange& change) {
        return std::max(change.before, change.after) - std::min(change.before, change.after);
    });
    return changes;
}

std::string shortfallOf(const model::Model& model) {
    if (!model.ending)
        return model.truncated ? "is cut short" : "has not ended";
    if (model.ending->droppedCalls > 0 ||
        std::ranges::count(model.gaps, session::GapKind::ProcessNotRecorded, &model::Gap::kind) > 0)
        return "has calls that were not recorded";
    if (model.callCount == 0)
        return "has no OpenCL call";
    const bool isFinished = std::ranges::all_of(model.processes.ids(), [&](model::ProcessId id) {
        return model[id].fate == model::Fate::Replaced || findings::endedByItself(model, id);
    });
    return isFinished ? "" : "crashed or was stopped";
}

} // namespace

Profile profileOf(const model::Model& model, const findings::Analysis& analysis) {
    query::Overview overview = query::takeOverview(model);
    Profile profile{.command = shellLine(model.recording.command),
                    .truncated = model.truncated,
                    .wall = model.end,
                    .calls = model.callCount,
                    .failedCalls = model.failedCalls.size(),
                    .peakRequested = static_cast<std::uint64_t>(model.requestedBytes.peak().value),
                    .peakTouched = static_cast<std::uint64_t>(model.touchedBytes.peak().value),
                    .callsByFunction = model.callsByFunction,
                    .kernels = std::move(overview.kernels)};
    profile.data = dataTraceOf(model);
    profile.builds = kernelBuildsOf(model);
    profile.lines = kernelLinesOf(model);
    profile.iteration = iterationOf(model, overview);
    profile.recording = model.recording;
    profile.gaps = analysis.coverage.gaps;
    profile.headline = analysis.coverage.headline;
    profile.shortfall = shortfallOf(model);
    profile.skipsCalls = analysis.coverage.share.skippedCalls > 0;
    profile.exitStatus = model.ending ? model.ending->exitCode.value_or(0) : 0;
    profile.hostWaiting = model.blockedTime;
    if (overview.devices.front().timed)
        profile.deviceIdle = overview.devices.front().idle();
    profile.isIdleEstimated = overview.devices.front().estimated;
    profile.isSlowedByTiming = query::isSlowedByTiming(model);
    query::TransferSizes sizes(model);
    for (const model::CommandId id : model.commands.ids())
        profile.bytesMoved += model[id].accepted ? sizes.moved(id) : 0;
    for (const model::ProcessId id : model.processes.ids())
        profile.peakResident = std::max<std::uint64_t>(profile.peakResident, model[id].resident.peak().value);
    for (const findings::Finding& finding : analysis.findings) {
        const model::Frame* site = finding.call ? ownFrameOf(model, finding.call) : nullptr;
        // Guard zones see only some of the overruns that are found inside kernels.
        const findings::Needs needs = finding.rule == findings::Rule::OutOfBoundsWrite && finding.kernelSite
                                          ? findings::Needs::CheckKernels
                                          : findings::ruleTable[static_cast<std::size_t>(finding.rule)].needs;
        profile.findings.push_back({finding.rule, finding.severity, finding.count, finding.message,
                                    finding.call ? model[finding.call].signature().name : "",
                                    site ? *site : model::Frame(), finding.call, finding.object,
                                    finding.kernel, needs});
    }
    return profile;
}

std::optional<Profile> loadProfile(const std::filesystem::path& file,
                                   const std::function<bool(double)>& progress) {
    model::Loader loader(file);
    while (loader.step())
        if (progress && !progress(loader.progress()))
            return std::nullopt;
    loader.finish();
    return profileOf(loader.model(), findings::analyze(loader.model()));
}

Comparison compare(Profile before, Profile after) {
    Comparison comparison{std::move(before), std::move(after)};
    comparison.kernels = compareKernels(comparison.before, comparison.after);
    comparison.calls = compareCalls(comparison.before, comparison.after);
    compareFindings(comparison);
    return comparison;
}

} // namespace clscope::compare
