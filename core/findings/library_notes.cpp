#include "core/findings/library_notes.h"

#include "core/findings/wording.h"
#include "core/model/details.h"
#include "core/model/sites.h"

#include <set>

namespace clscope::findings {
namespace {

bool isAboutWhatKernelsDo(Rule rule) {
    constexpr std::array rules{Rule::DataRace,          Rule::DivergentBarrier,   Rule::UninitializedValue,
                               Rule::WriteOnlyRead,     Rule::AliasedArguments,   Rule::Unsynchronized,
                               Rule::UninitializedRead, Rule::UndefinedOperation, Rule::DimensionMismatch};
    return std::ranges::count(rules, rule) > 0;
}

/// Whether the library made the memory for its own use in `use`. PyOpenCL also makes the script's arrays, so
/// there it must be the same function that made the memory and uses it.
bool isLibrarysMemory(const Model& model, const std::string& library, ObjectId memory, CallId use) {
    const CallId creation = model[placementOf(model, memory).root].createdBy;
    if (kernelLibraryOf(model, creation) != library)
        return false;
    if (libraryOf(model, creation) == library)
        return true;
    const model::Frame *maker = entryOf(model, creation), *user = entryOf(model, use);
    return maker && user && maker->file == user->file && maker->function == user->function;
}

/// The library that alone has a part in a finding. Empty if the program has one.
std::string librarySoleCauseOf(const Model& model, const Finding& finding) {
    if (finding.severity == Severity::Error || !isAboutWhatKernelsDo(finding.rule))
        return {};
    std::string library = kernelLibraryOf(model, finding.call);
    if (library.empty())
        return {};
    std::vector<CallId> calls{finding.call};
    for (const Related& related : finding.related)
        calls.push_back(related.call);
    bool hasLaunch = false;
    for (const CallId call : calls) {
        const model::LaunchId launch = launchOf(model, call);
        const ObjectId program = launch ? model[model[launch].kernelObject].parent : ObjectId();
        if (kernelLibraryOf(model, call) != library ||
            (launch && (!program || kernelLibraryOf(model, model[program].createdBy) != library)))
            return {};
        hasLaunch = hasLaunch || launch;
    }
    const bool isOfMemory = finding.object && api::isMemory(model[finding.object].kind);
    if (isOfMemory ? !isLibrarysMemory(model, library, finding.object, finding.call) : !hasLaunch)
        return {};
    // A binding puts its commands on the queues that the script gives it, so their order is the script's.
    if (finding.rule == Rule::Unsynchronized && std::ranges::any_of(calls, [&](CallId call) {
            const CommandId command = model.commandOf(call);
            return command && model[command].queue &&
                   libraryOf(model, model[model[command].queue].createdBy) != library;
        }))
        return {};
    return library;
}

Finding noteOn(const std::string& library, const std::vector<Finding>& warnings) {
    constexpr std::size_t mostShown = 8;
    Finding note{.rule = warnings.front().rule,
                 .count = warnings.size(),
                 .call = warnings.front().call,
                 .object = warnings.front().object,
                 .tellsCount = true};
    LibraryDigest& digest = note.digest.emplace(LibraryDigest{library});
    std::set<std::string> rules;
    for (const Finding& warning : warnings) {
        rules.emplace(nameOf(warning.rule));
        digest.kernels.insert(warning.kernelSite ? warning.kernelSite->kernel : warning.kernel);
    }
    for (const Finding& warning : warnings | std::views::take(mostShown))
        note.detail +=
            fmt::format("{}{} [{}]\n", warning.kernelSite ? warning.kernelSite->place() + ": " : "",
                        warning.message, nameOf(warning.rule));
    if (warnings.size() > mostShown)
        note.detail += fmt::format("and {} more\n", formatCount(warnings.size() - mostShown));
    note.message =
        fmt::format("{} has {} in its own kernels and buffers: {}.", library,
                    counted(warnings.size(), "finding"), listed({rules.begin(), rules.end()}, rules.size()));
    note.advice =
        fmt::format("Only a change in {} would end {}. If its results look wrong, tell its maintainers.",
                    library, warnings.size() == 1 ? "it" : "them");
    return note;
}

} // namespace

void mergeLibrariesWarnings(const Model& model, std::vector<Finding>& findings) {
    std::map<std::string, std::vector<Finding>> byLibrary;
    std::vector<Finding> kept;
    for (Finding& finding : findings) {
        const std::string library = librarySoleCauseOf(model, finding);
        (library.empty() ? kept : byLibrary[library]).push_back(std::move(finding));
    }
    for (const auto& [library, warnings] : byLibrary)
        kept.push_back(noteOn(library, warnings));
    findings = std::move(kept);
}

} // namespace clscope::findings
