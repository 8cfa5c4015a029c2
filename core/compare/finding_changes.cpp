#include "core/compare/finding_changes.h"

#include "core/findings/coverage.h"
#include "core/query/tracing_cost.h"

#include <fmt/core.h>

namespace clscope::compare {
namespace {

using findings::Needs;
using findings::Rule;

/// How much of their sites two findings must share to be one.
enum class Likeness : std::uint8_t { Line, Function, Call };

/// Short of the line, it is the same across edits and checkouts, which move lines and folders.
std::string placeKeyOf(const PlacedFinding& finding, Likeness likeness) {
    const std::string call = fmt::format("{}\n{}", finding.call, finding.kernel);
    return likeness == Likeness::Call
               ? call
               : fmt::format("{}\n{}\n{}\n{}", call, finding.site.function,
                             std::filesystem::path(finding.site.file).filename().string(),
                             likeness == Likeness::Line ? finding.site.line : 0);
}

/// Takes the pairs out of both lists, and adds them to `remaining`.
void pairUp(std::vector<PlacedFinding>& before, std::vector<PlacedFinding>& after, Likeness likeness,
            std::vector<PlacedFinding>& remaining) {
    const auto keyOf = [likeness](const PlacedFinding& finding) {
        return std::pair(finding.rule, placeKeyOf(finding, likeness));
    };
    std::map<std::pair<Rule, std::string>, int> candidates, paired;
    for (const PlacedFinding& finding : before)
        ++candidates[keyOf(finding)];
    std::erase_if(after, [&](const PlacedFinding& finding) {
        if (candidates[keyOf(finding)]-- <= 0)
            return false;
        ++paired[keyOf(finding)];
        remaining.push_back(finding);
        return true;
    });
    std::erase_if(before, [&](const PlacedFinding& finding) { return paired[keyOf(finding)]-- > 0; });
}

/// The option with which a rule that needs none still sees more, or sees otherwise.
Needs sharpenerOf(Rule rule) {
    switch (rule) {
    case Rule::UseAfterRelease:
    case Rule::OverRelease: return Needs::Sanitize;
    case Rule::AliasedArguments:
    case Rule::UsedWhileMapped:
    case Rule::Unsynchronized:
    case Rule::UninitializedRead: return Needs::CheckKernels;
    default: return Needs::Nothing;
    }
}

/// Notes on speed go by times, and the checks keep some faults from crashing the program.
bool dependsOnEveryOption(Rule rule) {
    constexpr std::array rules{
        Rule::Crash,         Rule::DeviceLost,    Rule::RepeatedUpload,    Rule::ObjectChurn,
        Rule::RepeatedBuild, Rule::TinyWorkGroup, Rule::UnderfilledDevice, Rule::LongLaunch,
        Rule::NeedlessWait,  Rule::RoundTrip,     Rule::SmallTransfers};
    return std::ranges::count(rules, rule) > 0;
}

bool launches(const Profile& profile, const std::string& kernel) {
    return std::ranges::count(profile.kernels, kernel, &model::KernelStatistics::name) > 0;
}

/// Why the run `other` would not show a finding of `own`, as a predicate. Empty if it would.
std::string blindnessTo(const PlacedFinding& finding, const Profile& own, const Profile& other) {
    if (!looksFor(other.recording, finding.needs))
        return fmt::format("had no {}", optionFor(finding.needs));
    if (const Needs sharpener = sharpenerOf(finding.rule);
        looksFor(own.recording, sharpener) != looksFor(other.recording, sharpener))
        return fmt::format("had {}{}", looksFor(other.recording, sharpener) ? "" : "no ",
                           optionFor(sharpener));
    const bool optionsDiffer =
        query::instrumentingOptions(own.recording) != query::instrumentingOptions(other.recording);
    const auto isTimed = [](const Profile& run) {
        return run.recording.deviceTiming != session::DeviceTiming::Off;
    };
    if (dependsOnEveryOption(finding.rule) && (optionsDiffer || isTimed(own) != isTimed(other)))
        return "was recorded with other options";
    // With other options, a more specific rule may tell of the same mistake.
    if (optionsDiffer && std::ranges::any_of(other.findings, [&](const PlacedFinding& found) {
            return !looksFor(own.recording, found.needs) &&
                   placeKeyOf(found, Likeness::Function) == placeKeyOf(finding, Likeness::Function);
        }))
        return "has a finding of another rule at that call";
    if (!other.shortfall.empty())
        return other.shortfall;
    if (other.exitStatus != 0 && other.exitStatus != own.exitStatus)
        return fmt::format("exited with status {}, and may not have got so far", other.exitStatus);
    for (const findings::Gap& gap : other.gaps)
        if (std::ranges::count(gap.weakens, finding.rule) > 0 &&
            (gap.kernels.empty() || std::ranges::count(gap.kernels, finding.kernel) > 0))
            return fmt::format("has the gap {}{}", gap.kind,
                               gap.kind == "kernel-sampled" &&
                                       other.recording.inspectedGroups != twin::Groups::All
                                   ? "; --check-groups all would tell"
                                   : "");
    return {};
}

} // namespace

void compareFindings(Comparison& comparison) {
    const Profile &before = comparison.before, &after = comparison.after;
    std::vector<PlacedFinding> onlyBefore = before.findings, onlyAfter = after.findings;
    for (const Likeness likeness : {Likeness::Line, Likeness::Function, Likeness::Call})
        if (likeness != Likeness::Call || before.recording.stacks != after.recording.stacks)
            pairUp(onlyBefore, onlyAfter, likeness, comparison.remainingFindings);

    for (PlacedFinding& finding : onlyBefore) {
        std::string blindness = blindnessTo(finding, before, after);
        if (blindness.empty() && launches(before, finding.kernel) && !launches(after, finding.kernel))
            blindness = "did not launch that kernel";
        if (blindness.empty())
            comparison.fixedFindings.push_back(std::move(finding));
        else
            comparison.openFindings.push_back({std::move(finding), false, "the later run " + blindness});
    }
    for (PlacedFinding& finding : onlyAfter) {
        if (const std::string blindness = blindnessTo(finding, after, before); blindness.empty())
            comparison.newFindings.push_back(std::move(finding));
        else
            comparison.openFindings.push_back({std::move(finding), true, "the earlier run " + blindness});
    }
}

} // namespace clscope::compare
