#include "core/findings/costs.h"
#include "core/findings/inspection.h"
#include "core/model/arguments.h"

namespace clscope::findings {
namespace {

/// Builds with equal recipes give the same binary.
struct Recipe {
    ProcessId process;
    Function function{};
    std::uintptr_t source = 0;
    std::string options;
    std::vector<ObjectId> devices;

    auto operator<=>(const Recipe&) const = default;
};

/// Each list of builds is in order, and so are the lists.
std::vector<std::vector<CallId>> equalBuilds(const Model& model) {
    std::map<Recipe, std::vector<CallId>> byRecipe;
    for (const ObjectId id : model.objects.ids()) {
        if (model[id].kind != ObjectKind::Program || !programOf(model, id).source)
            continue;
        const model::ProgramDetails& program = programOf(model, id);
        for (const model::Build& build : program.builds) {
            if (build.failed || !model[build.call].returned || model[build.call].failed())
                continue;
            std::vector<ObjectId> devices = model::Arguments(model, build.call).objects(Meaning::Devices);
            if (devices.empty())
                devices = contextOf(model, model[id].context).devices;
            byRecipe[{model.processOf(id), model[build.call].function,
                      reinterpret_cast<std::uintptr_t>(program.source), build.options, std::move(devices)}]
                .push_back(build.call);
        }
    }
    std::vector<std::vector<CallId>> groups;
    for (auto& [recipe, builds] : byRecipe) {
        std::ranges::sort(builds);
        if (builds.size() > 1)
            groups.push_back(std::move(builds));
    }
    std::ranges::sort(groups);
    return groups;
}

struct Rebuilds {
    CallId first;    ///< Of the repeats,
    CallId original; ///< and the build that it repeats.
    std::uint64_t repeats = 0;
    std::uint64_t sources = 0;
    std::uint64_t builds = 0; ///< Of those sources, at any site.
    Nanoseconds cost = 0;     ///< Of the repeats at this site.
};

} // namespace

void findRepeatedBuilds(Inspection& inspection) {
    const Model& model = inspection.model;
    std::map<Site, Rebuilds> sites;
    for (const std::vector<CallId>& builds : equalBuilds(model)) {
        std::unordered_set<Site> seen;
        for (const CallId build : builds | std::views::drop(1)) {
            Rebuilds& rebuilds = sites[inspection.siteOf(build)];
            if (rebuilds.repeats++ == 0)
                rebuilds = {build, builds.front(), 1};
            if (seen.insert(inspection.siteOf(build)).second) {
                ++rebuilds.sources;
                rebuilds.builds += builds.size();
            }
            rebuilds.cost += model[build].duration.ns();
        }
    }
    for (const auto& [site, rebuilds] : sites) {
        if (!inspection.matters(rebuilds.cost))
            continue;
        Finding& finding = *inspection.add(Rule::RepeatedBuild, Severity::Note, rebuilds.first);
        finding.count = rebuilds.repeats;
        finding.tellsCount = true;
        finding.related.push_back({"first built here", rebuilds.original});
        finding.message = fmt::format(
            "The same {} built {} in all, with the same options and devices; the repeats here took {}{}.",
            rebuilds.sources == 1 ? "source was" : counted(rebuilds.sources, "source") + " were",
            counted(rebuilds.builds, "time"), formatDuration(rebuilds.cost),
            hasOwnHostTimes(model) ? "" : ", which is an instrumented time");
        finding.advice = "Build each program once, and keep it and its context for as long as its "
                         "kernels are needed.";
        if (const std::string* source = programOf(model, finding.object).source;
            source && source->find("include") != std::string::npos)
            finding.advice +=
                " Included files were not compared: if one changed in between, the build was needed.";
    }
}

} // namespace clscope::findings
