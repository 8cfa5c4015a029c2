#include "core/compare/comparison.h"

#include "core/base/words.h"
#include "core/export/formats.h"
#include "core/model/loader.h"
#include "core/model/sites.h"
#include "core/query/commands.h"
#include "core/query/overview.h"

namespace clscope::compare {
namespace {

Verdict judge(const model::DeviceTimes& before, const model::DeviceTimes& after) {
    constexpr std::uint64_t fewestLaunches = 3;
    constexpr double leastRatio = 1.05;
    if (before.count == 0 || after.count == 0)
        return before.count == 0 ? Verdict::Added : Verdict::Removed;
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

std::vector<KernelChange> compareKernels(const Profile& before, const Profile& after) {
    std::map<std::string, std::array<model::DeviceTimes, 2>> byName;
    for (const model::KernelStatistics& kernel : before.kernels)
        byName[kernel.name][0] = kernel.times;
    for (const model::KernelStatistics& kernel : after.kernels)
        byName[kernel.name][1] = kernel.times;
    std::vector<KernelChange> changes;
    changes.reserve(byName.size());
    for (const auto& [name, times] : byName)
        changes.push_back({name, times[0], times[1], judge(times[0], times[1])});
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

/// The same across edits and checkouts, which move lines and folders.
std::string identityOf(const PlacedFinding& finding) {
    return std::string(nameOf(finding.rule)) + '\n' + std::string(finding.call) + '\n' +
           finding.site.function + '\n' + std::filesystem::path(finding.site.file).filename().string();
}

/// Pairs findings that are on the same line first, and then those whose line has moved.
void compareFindings(Comparison& comparison) {
    std::vector<PlacedFinding> unpairedBefore = comparison.before.findings;
    std::vector<PlacedFinding> unpairedAfter = comparison.after.findings;
    for (const bool sameLine : {true, false}) {
        const auto keyOf = [&](const PlacedFinding& finding) {
            return std::pair(identityOf(finding), sameLine ? finding.site.line : 0);
        };
        std::map<std::pair<std::string, int>, int> candidates;
        std::map<std::pair<std::string, int>, int> paired;
        for (const PlacedFinding& finding : unpairedBefore)
            ++candidates[keyOf(finding)];
        std::erase_if(unpairedAfter, [&](const PlacedFinding& finding) {
            if (candidates[keyOf(finding)]-- <= 0)
                return false;
            ++paired[keyOf(finding)];
            comparison.remainingFindings.push_back(finding);
            return true;
        });
        std::erase_if(unpairedBefore,
                      [&](const PlacedFinding& finding) { return paired[keyOf(finding)]-- > 0; });
    }
    comparison.fixedFindings = std::move(unpairedBefore);
    comparison.newFindings = std::move(unpairedAfter);
}

} // namespace

Profile profileOf(const model::Model& model, std::span<const findings::Finding> findings) {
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
    profile.hostWaiting = model.blockedTime;
    if (overview.devices.front().timed)
        profile.deviceIdle = overview.devices.front().idle();
    query::TransferSizes sizes(model);
    for (const model::CommandId id : model.commands.ids())
        profile.bytesMoved += model[id].accepted ? sizes.moved(id) : 0;
    for (const model::ProcessId id : model.processes.ids())
        profile.peakResident = std::max<std::uint64_t>(profile.peakResident, model[id].resident.peak().value);
    for (const findings::Finding& finding : findings) {
        const model::Frame* site = finding.call ? siteOf(model, finding.call) : nullptr;
        profile.findings.push_back({finding.rule, finding.severity, finding.count, finding.message,
                                    finding.call ? model[finding.call].signature().name : "",
                                    site ? *site : model::Frame(), finding.call, finding.object});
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
    return profileOf(loader.model(), findings::analyze(loader.model()).findings);
}

Comparison compare(Profile before, Profile after) {
    Comparison comparison{std::move(before), std::move(after)};
    comparison.kernels = compareKernels(comparison.before, comparison.after);
    comparison.calls = compareCalls(comparison.before, comparison.after);
    compareFindings(comparison);
    return comparison;
}

} // namespace clscope::compare
