#include "core/findings/profiled.h"

#include "core/findings/costs.h"
#include "core/findings/kernel_faults.h"

#include <set>

namespace clscope::findings {
namespace {

std::string describeMistake(query::Waste::Kind kind, const twin::AccessPattern& pattern,
                            const std::string& object) {
    if (kind == query::Waste::Kind::ContendedAtomic)
        return fmt::format("makes atomics on {} with {}, which take turns there", object,
                           query::describeContention(pattern));
    return fmt::format("{} {} {}, which on a GPU takes {}",
                       !pattern.writes ? "reads"
                       : pattern.reads ? "updates"
                                       : "writes",
                       object,
                       pattern.stride == 0 ? "in scattered places"
                                           : fmt::format("with neighbouring work-items {} apart",
                                                         formatBytes(std::abs(pattern.stride))),
                       query::describeCost(pattern));
}

} // namespace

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
               query::isBrief(profile.countsIn(model), profile.time) ||
               (operationsOf(profile) < operations / 50 && profile.totalTime <= time / 50);
    });
    return profiles;
}

Finding* addProfileNote(Inspection& inspection, Rule rule, const query::KernelProfile& profile,
                        std::uint32_t line, std::uint64_t item, const std::string& mistake, double gain) {
    const Model& model = inspection.model;
    const model::CountedLaunch& counted = model.countedLaunches[profile.counted];
    const twin::Line& place = counted.lines[line].line;
    Finding* finding = inspection.addAcrossSites(
        rule, Severity::Note, model[profile.first].call,
        fmt::format("{}:{}:{}", model[profile.kernel].name, place.number, place.text));
    if (!finding)
        return nullptr;
    finding->count = profile.launches;
    finding->cost = static_cast<Nanoseconds>(static_cast<double>(profile.totalTime) * std::min(gain, 1.0));
    finding->object = model[model[counted.command].launch].kernelObject;
    finding->kernelSite = kernelSiteOf(model, counted.command, place, item);
    finding->message = fmt::format("Kernel '{}' {}. {}", model[profile.kernel].name, mistake,
                                   query::describeGain(counted, gain));
    if (profile.totalTime > 0)
        finding->message += fmt::format(" {} took {}.", clscope::counted(profile.timedLaunches, "launch"),
                                        describeCost(model, profile.totalTime));
    return finding;
}

void noteWastefulAccesses(Inspection& inspection, Rule rule, query::Waste::Kind kind,
                          std::string (*advise)(const twin::AccessPattern&)) {
    struct ObjectWaste {
        double gain = 0;
        query::Waste worst;
        std::set<std::uint32_t> lines;
    };
    for (const query::KernelProfile& profile : profilesThatMatter(inspection.model)) {
        // By object, since an unrolled loop makes one mistake on many lines.
        std::map<std::string, ObjectWaste> byObject;
        for (const query::Waste& waste : query::wastesOf(profile.countsIn(inspection.model))) {
            if (waste.kind != kind)
                continue;
            ObjectWaste& sum = byObject[query::objectOf(*waste.pattern)];
            sum.lines.insert(waste.line);
            sum.gain += waste.gain;
            if (waste.gain >= sum.worst.gain)
                sum.worst = waste;
        }
        for (const auto& [object, sum] : byObject) {
            const twin::AccessPattern& worst = *sum.worst.pattern;
            const std::string places =
                sum.lines.size() == 1 ? "" : fmt::format(" on {} lines,", sum.lines.size());
            if (Finding* finding =
                    sum.gain < query::trivialGain
                        ? nullptr
                        : addProfileNote(inspection, rule, profile, worst.line, worst.item,
                                         describeMistake(kind, worst, object + places), sum.gain))
                finding->advice = advise(worst);
        }
    }
}

} // namespace clscope::findings
