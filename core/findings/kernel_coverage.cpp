#include "core/findings/kernel_coverage.h"

#include "core/findings/coverage.h"
#include "core/findings/wording.h"
#include "core/model/arguments.h"
#include "core/model/details.h"
#include "core/model/program_facts.h"

#include <set>

namespace clscope::findings {
namespace {

std::string quotedList(const std::set<std::string>& names) {
    std::vector<std::string> quoted;
    quoted.reserve(names.size());
    for (const std::string& name : names)
        quoted.push_back("'" + name + "'");
    return listed(quoted);
}

void addGapsOfCheckedLaunches(const Model& model, std::vector<Gap>& gaps) {
    struct Limit {
        std::uint64_t bits;
        std::string_view kind;
        std::string_view words;
        std::vector<Rule> weakened;
    };
    const bool wantsAll = model.recording.inspectedGroups == twin::Groups::All;
    const std::vector ofLog{Rule::DataRace, Rule::DivergentBarrier, Rule::UninitializedValue,
                            Rule::WriteOnlyRead, Rule::UndefinedOperation};
    const std::array limits{
        Limit{session::NoGroups, "kernel-not-inspected",
              "races, barriers and unwritten values were not checked. That needs --check-groups other than "
              "none.",
              ofLog},
        Limit{session::SomeGroups | session::SomeAccesses, "kernel-sampled",
              wantsAll ? "races, barriers and unwritten values were checked only as far as the memory for "
                         "that reached. Try a smaller problem."
                       : "races, barriers and unwritten values were checked only as far as the time for that "
                         "reached, and bounds everywhere. --check-groups all lifts the limit on time.",
              ofLog},
        Limit{session::SomeFaults, "kernel-faults-dropped",
              "there were more different faults than a launch's report holds. Fix these to see the rest.",
              ofLog},
        Limit{
            session::NotCompared, "kernel-not-compared",
            "the checked copy of the kernel ran before its results could be compared with the kernel's own. "
            "clscope can't compare in a callback, in "
            "a command buffer, behind a user event, or where it can't copy what the kernel writes."},
    };
    for (const Limit& limit : limits) {
        Gap gap{limit.kind, 0, {}, limit.weakened};
        std::set<std::string> kernels;
        std::uint64_t inspectedItems = 0;
        for (const auto& [command, launch] : model.checkedLaunches) {
            if (!(launch.limits & limit.bits))
                continue;
            kernels.insert(model[model[model[command].launch].kernel].name);
            inspectedItems += launch.inspectedItems.value_or(0);
            gap.call = gap.count++ == 0 ? model[command].call : std::min(gap.call, model[command].call);
        }
        gap.message =
            fmt::format("In {} of {}, {}", counted(gap.count, "launch"), quotedList(kernels), limit.words);
        gap.kernels.assign(kernels.begin(), kernels.end());
        if ((limit.bits & session::SomeGroups) && inspectedItems > 0)
            gap.message += fmt::format(" The sample had {}.", counted(inspectedItems, "work-item"));
        if (gap.count > 0)
            gaps.push_back(std::move(gap));
    }
}

/// The lab turns the checks off for the launches that it times.
bool switchesChecks(const Model& model) {
    return std::ranges::any_of(model.calls.ids(), [&](CallId call) {
        return model[call].function == Function::clGetExtensionFunctionAddressForPlatform &&
               model::Arguments(model, call).bytes(Meaning::Name) == "clscopeSetChecks";
    });
}

/// The layer says why it left a launch unchecked, but it can't when the program ends before the results are
/// in.
void addGapsOfMissingResults(const Model& model, std::vector<Gap>& gaps) {
    struct Launches {
        std::uint64_t checked = 0;
        std::uint64_t unchecked = 0;
        std::uint64_t unfinished = 0;
        CallId firstUnchecked;
    };
    std::map<std::string_view, Launches> byKernel;
    for (const CommandId id : model.commands.ids()) {
        const model::Command& command = model[id];
        if (!command.launch || !command.accepted || command.status != 0 ||
            model[command.launch].workItems == 0)
            continue;
        Launches& launches = byKernel[model[model[command.launch].kernel].name];
        if (model.checkedLaunches.contains(id)) {
            ++launches.checked;
            continue;
        }
        ++launches.unchecked;
        launches.unfinished += command.finished ? 0 : 1;
        launches.firstUnchecked = std::min(launches.firstUnchecked, command.call);
    }
    for (const Gap& gap : gaps)
        if (gap.kind == uncheckedKernelGap && !gap.kernels.empty())
            byKernel.erase(gap.kernels.front());
    std::erase_if(byKernel, [](const auto& kernel) { return kernel.second.unchecked == 0; });
    const bool someAreOnPurpose = !byKernel.empty() && switchesChecks(model);
    for (const auto& [name, launches] : byKernel) {
        const std::uint64_t missed =
            launches.checked > 0 && someAreOnPurpose ? launches.unfinished : launches.unchecked;
        if (missed == 0)
            continue;
        const std::string cause =
            fmt::format("'{}', because {}", name,
                        launches.unfinished > 0
                            ? "the program ended before the results of the checks were in. Wait for the "
                              "launch before the exit"
                            : "the results of the checks did not reach clscope, as when a program ends "
                              "without waiting for a launch");
        Gap& gap = gaps.emplace_back(uncheckedKernel(missed, cause));
        gap.call = launches.firstUnchecked;
        gap.kernels = {std::string(name)};
        gap.cause = cause;
        if (launches.checked > 0) {
            gap.kind = "kernel-unfinished";
            gap.doubt = Doubt::None;
        }
    }
}

/// The kernels that were made from a binary, or in another way that leaves no source to read.
std::set<std::string> kernelsWithoutSource(const Model& model) {
    std::set<std::string> names;
    for (const model::LaunchId id : model.launches.ids()) {
        const ObjectId kernel = model[id].kernelObject;
        const ObjectId program = kernel ? model[kernel].parent : ObjectId();
        const twin::Facts* facts = recordedFactsOf(model, kernel);
        if (program && model[program].origin == model::Origin::Created && !programOf(model, program).source &&
            model[model[program].createdBy].function != Function::clLinkProgram &&
            (!facts || facts->kernels.empty()))
            names.insert(kernelOf(model, kernel).name);
    }
    return names;
}

} // namespace

std::string kernelNamedIn(const model::Gap& gap) {
    const std::size_t end = gap.detail.find("', because ");
    return gap.detail.starts_with('\'') && end != std::string::npos && end > 0 ? gap.detail.substr(1, end - 1)
                                                                               : "";
}

Gap uncheckedKernel(std::uint64_t launches, std::string_view detail) {
    Gap gap{.kind = uncheckedKernelGap,
            .count = launches,
            .message = fmt::format("{} ran under guard zones alone: kernel {}.", counted(launches, "launch"),
                                   detail),
            .weakens = rulesThatNeed(Needs::CheckKernels),
            .doubt = Doubt::NoPass};
    gap.weakens.push_back(Rule::OutOfBoundsWrite);
    return gap;
}

void addGapsOfKernelChecks(const Model& model, std::vector<Gap>& gaps) {
    if (model.recording.checkKernels && model.ending)
        addGapsOfMissingResults(model, gaps);
    addGapsOfCheckedLaunches(model, gaps);
    const bool skipsCalls = std::ranges::any_of(model.skips, &model::Skip::calls);
    if (model.recording.checkKernels && model.ending && skipsCalls && model.checkedLaunches.empty() &&
        std::ranges::count(gaps, uncheckedKernelGap, &Gap::kind) == 0)
        gaps.push_back(
            {.kind = "no-launch-kept",
             .message = "No launch is in the part of the run that was kept, so no kernel was checked.",
             .weakens = rulesThatNeed(Needs::CheckKernels),
             .doubt = Doubt::NoPass});
}

std::string headlineOnKernels(const Model& model, const std::vector<Gap>& gaps) {
    std::set<std::string> closed;
    std::uint64_t uncheckedLaunches = 0;
    std::set<std::string> unchecked;
    for (const Gap& gap : gaps) {
        if (gap.kind == uncheckedKernelGap) {
            uncheckedLaunches += gap.count;
            unchecked.insert(gap.kernels.begin(), gap.kernels.end());
        }
        if (gap.kind == uncheckedKernelGap || gap.kind == "kernel-not-profiled" ||
            gap.kind == "source-not-read")
            closed.insert(gap.kernels.begin(), gap.kernels.end());
    }
    std::set<std::string> binaries = closed.empty() ? closed : kernelsWithoutSource(model);
    std::erase_if(binaries, [&](const std::string& name) { return !closed.contains(name); });
    std::string text;
    if (!binaries.empty())
        text = fmt::format(
            "NO SOURCE: the program has only a binary of {} ({}), so clscope can't look inside {}.",
            counted(binaries.size(), "kernel"), quotedList(binaries), binaries.size() == 1 ? "it" : "them");
    if (uncheckedLaunches > 0)
        text += fmt::format(
            "{}NOT CHECKED: --check-kernels missed {}{}. Mistakes inside {} would not show here.",
            text.empty() ? "" : " ", counted(uncheckedLaunches, "launch"),
            unchecked.empty() ? "" : " of " + quotedList(unchecked), uncheckedLaunches == 1 ? "it" : "them");
    return text;
}

} // namespace clscope::findings
