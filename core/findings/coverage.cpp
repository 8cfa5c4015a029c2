#include "core/findings/coverage.h"

#include "core/findings/costs.h"
#include "core/findings/endings.h"
#include "core/findings/kernel_coverage.h"
#include "core/findings/wording.h"
#include "core/model/sites.h"
#include "core/model/versions.h"

namespace clscope::findings {
namespace {

/// What an option lets the rules see.
struct Depth {
    Needs needs;
    std::string_view option;
    std::string_view subject;
    bool session::Recording::* enabled;
};

constexpr std::array depths{
    Depth{Needs::Sanitize, "--sanitize",
          "writes outside buffers or to read-only ones, and host memory used too early or with no map",
          &session::Recording::sanitize},
    Depth{Needs::CheckKernels, "--check-kernels",
          "overruns, races, bad barriers and unwritten values inside kernels",
          &session::Recording::checkKernels},
    Depth{Needs::Contents, "--contents", "NaN and data of the wrong type in buffers",
          &session::Recording::contents},
    Depth{Needs::ProfileKernels, "--profile-kernels", "slow accesses and branches inside kernels",
          &session::Recording::profileKernels},
};

std::string describeScope(const Model& model) {
    std::string looked = "clscope looked for failed calls, released and leaked objects, unordered commands, "
                         "unwritten memory and waste",
                further;
    for (const Depth& depth : depths) {
        if (looksFor(model.recording, depth.needs))
            looked += fmt::format("; for {}", depth.subject);
        else
            further += fmt::format(" {} would also look for {}.", depth.option, depth.subject);
    }
    if (!hasOwnHostTimes(model))
        further += " Needless waits show only in a plain recording.";
    return looked + '.' + further;
}

Gap describeGap(const model::Gap& gap) {
    using enum session::GapKind;
    const std::uint64_t count = gap.count;
    const auto were = [count](std::string_view noun) {
        return counted(count, noun) + (count == 1 ? " was" : " were");
    };
    switch (gap.kind) {
    case ProcessNotRecorded:
        return {"process-not-recorded",
                count,
                fmt::format("{} not recorded: {}", were("process"), gap.detail),
                {},
                {},
                Doubt::NoVerdict};
    case ProcessLeftRunning:
        return {
            "process-left-running", count,
            fmt::format("{} was still running when the recording ended, and had made no OpenCL call. If it "
                        "makes some later, have the program wait for it.",
                        gap.detail)};
    case StacksNotRead:
        return {
            "stacks-not-read", count,
            fmt::format(
                "This clscope cannot read the frames of {}, so findings name no line of the script. Use an "
                "earlier Python or a later clscope.",
                gap.detail)};
    case LayerFailure:
        return {"clscope-failure", count,
                fmt::format(
                    "clscope itself failed {} inside the program ({}), and let the call through unchecked. "
                    "This is no mistake of the program's. Give it more memory, or use fewer options.",
                    counted(count, "time"), gap.detail)};
    case MemoryNotGuarded:
        return {"memory-not-guarded",
                count,
                fmt::format("{} given to kernels without guard zones: {}", were("memory object"), gap.detail),
                {Rule::OutOfBoundsWrite}};
    case LaunchNotGuarded:
        return {"launch-not-guarded",
                count,
                fmt::format("{} not checked in full for overruns: {}", were("launch"), gap.detail),
                {Rule::OutOfBoundsWrite}};
    case ReadOnlyNotCompared:
        return {
            "read-only-not-compared",
            count,
            fmt::format("In {}, a read-only buffer was not compared in full: {} Make the kernel's parameter "
                        "const, and the compiler checks it.",
                        counted(count, "launch"), gap.detail),
            {Rule::ReadOnlyWritten}};
    case HostMemoryNotWatched:
        return {"host-memory-not-watched",
                count,
                fmt::format(
                    "The host memory of {} was not watched, because 1,024 others were pending. Wait for them "
                    "more often.",
                    counted(count, "command")),
                {Rule::HostMemoryChanged}};
    case ResultNotWatched:
        return {"result-not-watched",
                count,
                fmt::format("The target of {} was not watched throughout, because {}",
                            count == 1 ? "1 non-blocking read or map"
                                       : formatCount(count) + " non-blocking reads or maps",
                            gap.detail),
                {Rule::ResultNotReady}};
    case HostViewNotCompared:
        return {"host-pointer-not-watched",
                count,
                fmt::format("{}, a buffer's host memory was not watched for the host's writes, because {}",
                            capitalized(counted(count, "time")), gap.detail),
                {Rule::HostAccessUnmapped, Rule::HostMemoryChanged}};
    case ExtensionsNotEnforced:
        return {
            "source-not-read",
            count,
            fmt::format(
                "{} let through by --as-device, though the source may need an extension that is hidden: {}.",
                were("build"), gap.detail),
            {Rule::Unportable}};
    case KernelNotChecked: return uncheckedKernel(count, gap.detail);
    case WritesNotFollowed:
        return {"writes-not-followed",
                count,
                fmt::format("{} taken as written throughout. That happens to a launch in a command buffer, "
                            "and when the maps of written memory have reached 2 GiB or the device is full.",
                            were("buffer")),
                {Rule::UninitializedValue}};
    case ContentsNotMeasured:
        return {"contents-not-measured", count,
                fmt::format("What a memory object held was not measured, {}, because {}",
                            counted(count, "time"), gap.detail),
                rulesThatNeed(Needs::Contents)};
    case ContentsNotTyped:
        return {"contents-not-typed",
                count,
                fmt::format("Structs and typedefs count as plain bytes in kernel {}. Build it from source "
                            "that Clang can read.",
                            gap.detail),
                {Rule::NonFinite, Rule::SuspiciousData}};
    case SourceNotRead:
        return {"source-not-read",
                count,
                fmt::format(
                    "The source of {} was not read, so its structs and typedefs count as plain bytes, NaN "
                    "that it stores on purpose counts as a mistake, and its includes may be missing: "
                    "that of kernel {}.",
                    counted(count, "program"), gap.detail),
                {Rule::NonFinite, Rule::SuspiciousData}};
    case KernelNotProfiled:
        return {"kernel-not-profiled", count,
                fmt::format("{} not counted: kernel {}.", were("launch"), gap.detail),
                rulesThatNeed(Needs::ProfileKernels)};
    case LaterVersion: break;
    }
    return {"later-version", count,
            fmt::format(
                "The session has {} {} of a later clscope, which this one skipped. Open it with that one.",
                formatCount(count), gap.kind == LaterVersion ? gap.detail : "gaps")};
}

Gap describeUntraced(const model::UntracedFunction& function) {
    api::UntracedEffects effects;
    effects.add(function.name);
    Gap gap{"untraced-extension", std::max<std::uint64_t>(function.calls, 1), {}, {}, function.first};
    gap.cause = function.name;
    if (effects.enqueues())
        gap.weakens = {Rule::Unsynchronized, Rule::UninitializedRead, Rule::UnusedBuffer};
    if (effects.createsAny() || effects.setsArguments())
        gap.weakens.push_back(Rule::UseAfterRelease);
    if (effects.createsAny())
        gap.weakens.insert(gap.weakens.end(), {Rule::OverRelease, Rule::Leak});
    std::vector<std::string> names;
    names.reserve(gap.weakens.size());
    for (const Rule rule : gap.weakens)
        names.emplace_back(nameOf(rule));
    gap.message = fmt::format(
        "{} {}, and clscope does not trace it{}. {}", function.name,
        function.calls > 0 ? "was called " + counted(function.calls, "time") : "was looked up",
        names.empty() ? ""
                      : fmt::format(", so {} may miss mistakes in that process", listed(names, names.size())),
        function.calls > 0 ? "To check the rest, run the program without that extension."
                           : "Record it again: a session of format 1 does not say whether it was called.");
    return gap;
}

void addGapsOfRecording(const Model& model, std::vector<Gap>& gaps) {
    if (model.truncated)
        gaps.push_back({"session-cut",
                        1,
                        "This is only the first part of the session: " + model.damage,
                        {Rule::Leak, Rule::UnusedBuffer, Rule::NeverUnmapped},
                        {},
                        Doubt::NoVerdict});
    if (model.ending && model.ending->droppedCalls > 0)
        gaps.push_back({"dropped-calls",
                        model.ending->droppedCalls,
                        fmt::format("{} were not recorded, because too many threads used OpenCL at a time. "
                                    "The limit is 1,024, and lower under "
                                    "ulimit -v. Run the program with fewer threads.",
                                    counted(model.ending->droppedCalls, "call")),
                        {Rule::Leak, Rule::UnusedBuffer, Rule::NeverUnmapped},
                        {},
                        Doubt::NoVerdict});
    const bool explained =
        std::ranges::count(model.gaps, session::GapKind::ProcessNotRecorded, &model::Gap::kind) > 0;
    if (model.ending && model.callCount == 0 && !explained)
        gaps.push_back({.kind = "no-calls",
                        .message = "No OpenCL call was captured. " + model.ending->whyEmpty,
                        .doubt = model.recording.checkKernels ? Doubt::NoPass : Doubt::None});
}

void addGapsOfSkips(const Model& model, std::vector<Gap>& gaps) {
    constexpr std::array<std::pair<session::SkipCause, std::string_view>, 5> causes{
        {{session::BeforeStart, "before --start-after"},
         {session::OverSize, "to keep within --max-size"},
         {session::Paused, "while the recording was paused"},
         {session::AfterDuration, "after --duration"},
         {session::Trimmed, "when this copy was trimmed"}}};
    for (const auto& [cause, words] : causes) {
        model::Skip sum;
        std::vector<std::string> times;
        for (const model::Skip& skip : model.skips) {
            if (!(skip.causes & cause) || (skip.to && skip.calls == 0))
                continue;
            sum.calls += skip.calls;
            sum.mistakes += skip.mistakes;
            times.push_back(fmt::format("from {} {}", skip.from > 0 ? formatDuration(skip.from) : "the start",
                                        skip.to ? "to " + formatDuration(*skip.to) : "on"));
        }
        if (times.empty())
            continue;
        Gap gap{"calls-skipped", sum.calls,
                fmt::format(
                    "{} skipped {}, {}.{} Lifetimes and leaks are still right. Other mistakes and memory "
                    "peaks in that time are not known, and the memory that was alive counts as written and "
                    "touched.",
                    sum.calls == 0 ? "Calls are"
                                   : counted(sum.calls, "call") + (sum.calls == 1 ? " was" : " were"),
                    words, listed(times, 3),
                    sum.mistakes == 0
                        ? ""
                        : fmt::format(" {} of them failed or broke a check.", formatCount(sum.mistakes)))};
        gap.cause = words;
        if (sum.mistakes > 0) {
            gap.doubt = Doubt::NoPass;
            gap.message += cause == session::Trimmed ? " The whole session shows which."
                                                     : " Record that part too, to see which.";
        }
        for (const RuleTraits& traits : ruleTable)
            if (traits.rule != Rule::Leak && traits.rule != Rule::NeverUnmapped)
                gap.weakens.push_back(traits.rule);
        gaps.push_back(std::move(gap));
    }
}

Share shareOf(const Model& model) {
    Share share{.calls = model.callCount};
    for (const model::Skip& skip : model.skips)
        share.skippedCalls += skip.calls;
    for (const CommandId id : model.commands.ids()) {
        if (model[id].launch && model[id].accepted) {
            ++share.launches;
            share.workItems += model[model[id].launch].workItems;
        }
    }
    for (const auto& [command, checked] : model.checkedLaunches) {
        if (!model[command].accepted)
            continue;
        ++share.checkedLaunches;
        if (share.inspectedItems && checked.inspectedItems)
            *share.inspectedItems +=
                std::min(*checked.inspectedItems, model[model[command].launch].workItems);
        else
            share.inspectedItems.reset();
    }
    return share;
}

void addGapOfBudget(const Model& model, std::vector<Gap>& gaps) {
    Gap gap{"contents-not-kept", 0};
    for (const model::VersionId id : model.contents.versions.ids())
        if (model[id].isKnown && !storedBytesOf(model, id) && gap.count++ == 0)
            gap.call = model[model[id].command].call;
    gap.message = fmt::format(
        "Of {} of memory objects, {} have only their statistics. Their bytes did not fit the budget of {}, "
        "or too many were unfinished at once. Raise --contents-budget to keep more.",
        counted(model.contents.versions.size(), "version"), formatCount(gap.count),
        formatBytes(model.recording.contentsBudget));
    if (gap.count > 0 && model.recording.contentsBudget > 0 && model.ending)
        gaps.push_back(std::move(gap));
}

void addGapsOfProcesses(const Model& model, std::vector<Gap>& gaps) {
    std::map<std::string, model::UntracedFunction> untraced;
    std::uint64_t unfinished = 0;
    for (const ProcessId id : model.processes.ids()) {
        for (const model::UntracedFunction& function : model[id].untracedFunctions)
            if (const auto [entry, isNew] = untraced.try_emplace(function.name, function); !isNew)
                entry->second.calls += function.calls;
        unfinished += model.ending && model[id].fate != model::Fate::Replaced && !endedByItself(model, id);
    }
    for (const auto& [name, function] : untraced)
        gaps.push_back(describeUntraced(function));
    if (unfinished > 0)
        gaps.push_back({"unfinished-process",
                        unfinished,
                        fmt::format("Leaks were not looked for in {} that crashed or was stopped. They show "
                                    "once it runs to its end.",
                                    counted(unfinished, "process")),
                        {Rule::Leak, Rule::UnusedBuffer}});
}

} // namespace

bool looksFor(const session::Recording& recording, Needs needs) {
    const auto* depth = std::ranges::find(depths, needs, &Depth::needs);
    return depth == depths.end() || recording.*depth->enabled;
}

std::string_view optionFor(Needs needs) {
    const auto* depth = std::ranges::find(depths, needs, &Depth::needs);
    return depth == depths.end() ? "" : depth->option;
}

std::vector<Rule> rulesThatNeed(Needs needs) {
    std::vector<Rule> rules;
    for (const RuleTraits& traits : ruleTable)
        if (traits.needs == needs)
            rules.push_back(traits.rule);
    return rules;
}

Coverage coverageOf(const Model& model) {
    Coverage coverage;
    coverage.scope = describeScope(model);
    coverage.share = shareOf(model);
    addGapsOfRecording(model, coverage.gaps);
    addGapsOfSkips(model, coverage.gaps);
    for (const model::Gap& recorded : model.gaps) {
        Gap& gap = coverage.gaps.emplace_back(describeGap(recorded));
        gap.cause = recorded.detail;
        if (std::string kernel = kernelNamedIn(recorded); !kernel.empty())
            gap.kernels = {std::move(kernel)};
        if (recorded.kind != session::GapKind::ProcessNotRecorded &&
            recorded.kind != session::GapKind::ProcessLeftRunning)
            gap.call = recorded.first;
        if (recorded.kind == session::GapKind::LayerFailure) {
            gap.doubt = Doubt::NoPass;
            for (const RuleTraits& traits : ruleTable)
                if (traits.needs != Needs::Nothing)
                    gap.weakens.push_back(traits.rule);
        }
    }
    addGapsOfKernelChecks(model, coverage.gaps);
    addGapOfBudget(model, coverage.gaps);
    addGapsOfProcesses(model, coverage.gaps);
    coverage.headline = headlineOnKernels(model, coverage.gaps);
    return coverage;
}

std::string describeNoFindings(const Coverage& coverage) {
    const bool isOpen =
        std::ranges::any_of(coverage.gaps, [](const Gap& gap) { return gap.doubt != Doubt::None; });
    return (isOpen ? "No findings in the part that was checked, which is not all. " : "No findings. ") +
           coverage.scope;
}

std::string describeShare(const session::Recording& recording, const Share& share) {
    std::string text = share.skippedCalls == 0
                           ? "all " + counted(share.calls, "call")
                           : fmt::format("{} of {}", formatCount(share.calls),
                                         counted(share.calls + share.skippedCalls, "call"));
    if (share.launches == 0)
        return fmt::format("Checked {}, with no kernel launch among them.", text);
    if (!recording.checkKernels)
        return fmt::format("Checked {}, and none of the {} from the inside.", text,
                           counted(share.launches, "launch"));
    text = fmt::format("Checked {}, and {}the bounds in {} of {}", text,
                       share.skippedCalls == 0 ? "" : "among those ", formatCount(share.checkedLaunches),
                       counted(share.launches, "launch"));
    if (!share.inspectedItems)
        return text + '.';
    // Rounded down, so that only all of them make 100%.
    const auto percent = static_cast<int>(100 * static_cast<double>(*share.inspectedItems) /
                                          static_cast<double>(std::max<std::uint64_t>(share.workItems, 1)));
    return fmt::format("{}; races, barriers and unwritten values in {} of {} ({}%).", text,
                       formatCount(*share.inspectedItems), counted(share.workItems, "work-item"),
                       percent == 0 && *share.inspectedItems > 0 ? "<1" : std::to_string(percent));
}

} // namespace clscope::findings
