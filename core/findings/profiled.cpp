#include "core/findings/profiled.h"

#include "core/findings/costs.h"
#include "core/findings/kernel_faults.h"

#include <set>

namespace clscope::findings {

std::vector<query::KernelProfile> profilesThatMatter(const Model& model) {
    constexpr std::uint64_t fewOperations = 1 << 18;
    std::vector<query::KernelProfile> profiles = query::kernelProfiles(model);
    const auto operationsOf = [&model](const query::KernelProfile& profile) {
        return profile.countsIn(model).operations * profile.launches;
    };
    Nanoseconds time = 0;
    std::uint64_t operations = 0;
    for (const query::KernelProfile& profile : profiles) {
        time += profile.totalTime;
        operations += operationsOf(profile);
    }
    std::erase_if(profiles, [&](const query::KernelProfile& profile) {
        return operationsOf(profile) < fewOperations ||
               (operationsOf(profile) < operations / 50 && profile.totalTime <= time / 50);
    });
    return profiles;
}

Finding* addProfileNote(Inspection& inspection, Rule rule, const query::KernelProfile& profile,
                        std::uint32_t line, std::uint64_t item, const std::string& mistake) {
    const Model& model = inspection.model;
    const model::CountedLaunch& counted = model.countedLaunches[profile.counted];
    const twin::Line& place = counted.lines[line].line;
    Finding* finding = inspection.addAcrossSites(
        rule, Severity::Note, model[profile.first].call,
        fmt::format("{}:{}:{}", model[profile.kernel].name, place.number, place.text));
    if (!finding)
        return nullptr;
    finding->count = profile.launches;
    finding->cost = profile.totalTime;
    finding->object = model[model[counted.command].launch].kernelObject;
    finding->kernelSite = kernelSiteOf(model, counted.command, place, item);
    finding->message =
        fmt::format("Kernel '{}' {}{}.", model[profile.kernel].name, mistake,
                    profile.totalTime == 0
                        ? ""
                        : fmt::format("; {} took {}", clscope::counted(profile.timedLaunches, "launch"),
                                      describeCost(model, profile.totalTime)));
    return finding;
}

void noteWastefulAccesses(Inspection& inspection, Rule rule, twin::Space space,
                          std::string (*advise)(const twin::AccessPattern&)) {
    struct Waste {
        double cost = 0;
        const twin::AccessPattern* worst = nullptr;
        std::set<std::uint32_t> lines;
    };
    const auto excessOf = [](const twin::AccessPattern* pattern) {
        return pattern ? pattern->inLaunch(pattern->cost - pattern->leastCost) : 0;
    };
    for (const query::KernelProfile& profile : profilesThatMatter(inspection.model)) {
        double total = 0;
        // By object, since an unrolled loop makes one mistake on many lines.
        std::map<std::string, Waste> byObject;
        for (const twin::AccessPattern& pattern : profile.countsIn(inspection.model).patterns) {
            total += pattern.space == space ? pattern.inLaunch(pattern.cost) : 0;
            if (pattern.space != space || !query::isWasteful(pattern))
                continue;
            Waste& waste = byObject[query::objectOf(pattern)];
            waste.lines.insert(pattern.line);
            waste.cost += excessOf(&pattern);
            if (excessOf(&pattern) >= excessOf(waste.worst))
                waste.worst = &pattern;
        }
        // A kernel that computes for most of its time does not wait for these.
        const double requests =
            static_cast<double>(profile.countsIn(inspection.model).operations) / twin::warpItems;
        double wasted = 0;
        for (const auto& [object, waste] : byObject)
            wasted += waste.cost;
        if (wasted < total / 5 || wasted < requests / 20)
            continue;
        for (const auto& [object, waste] : byObject) {
            const twin::AccessPattern& worst = *waste.worst;
            const std::string spacing = worst.stride == 0
                                            ? "in scattered places"
                                            : fmt::format("with neighbouring work-items {} apart",
                                                          formatBytes(std::abs(worst.stride)));
            const std::string places =
                waste.lines.size() == 1 ? "" : fmt::format(" on {} lines,", waste.lines.size());
            const std::string mistake = fmt::format("{} {}{} {}, which on a GPU takes {}",
                                                    !worst.writes ? "reads"
                                                    : worst.reads ? "updates"
                                                                  : "writes",
                                                    object, places, spacing, query::describeCost(worst));
            if (Finding* finding = waste.cost < wasted / 10 ? nullptr
                                                            : addProfileNote(inspection, rule, profile,
                                                                             worst.line, worst.item, mistake))
                finding->advice = advise(worst);
        }
    }
}

} // namespace clscope::findings
