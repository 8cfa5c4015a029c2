#include "core/findings/inspection.h"
#include "core/model/lifetimes.h"

namespace clscope::findings {

void findMemoryOverLimit(Inspection& inspection) {
    const std::uint64_t limit = inspection.policy.maxMemory.value_or(UINT64_MAX);
    constexpr std::size_t maxRelated = 3;
    struct Holding {
        ObjectId first;
        std::uint64_t objects = 0;
        std::uint64_t bytes = 0;
    };
    const Model& model = inspection.model;
    const model::Series::Step peak = model.requestedBytes.peak();
    const auto bytes = static_cast<std::uint64_t>(peak.value);
    if (bytes <= limit) {
        if (inspection.policy.maxMemory && std::ranges::any_of(model.skips, &model::Skip::calls))
            inspection.addGap(
                {.kind = "peak-not-known",
                 .message = "--max-memory holds for the calls that were kept, but the peak in a skipped "
                            "part is not known. Record the whole run.",
                 .weakens = {Rule::MemoryLimit},
                 .doubt = Doubt::NoPass});
        return;
    }

    std::map<Site, Holding> bySite;
    CallId last;
    for (const ObjectId id : model.objects.ids()) {
        const model::Object& object = model[id];
        if (!object.ownsMemory() || createdAt(model, id) > peak.time || object.destroyedAt < peak.time)
            continue;
        Holding& share = bySite[inspection.siteOf(object.createdBy)];
        share = {std::min(share.first, id), share.objects + 1, share.bytes + object.size};
        last = object.createdBy;
    }
    std::multimap<std::uint64_t, Holding, std::greater<>> largestFirst;
    for (const auto& [site, share] : bySite)
        largestFirst.emplace(share.bytes, share);

    Finding& finding = *inspection.add(Rule::MemoryLimit, Severity::Error, last);
    finding.message = fmt::format("Requested memory peaked at {}, which is {} over the limit of {}.",
                                  formatBytes(bytes), formatBytes(bytes - limit), formatBytes(limit));
    finding.advice = "Release or shrink what was alive at the peak, or raise --max-memory.";
    for (const auto& [size, share] : largestFirst | std::views::take(maxRelated))
        finding.related.push_back({fmt::format("{} in {} created here", formatBytes(size),
                                               counted(share.objects, nounOf(model, share.first))),
                                   model[share.first].createdBy});
}

} // namespace clscope::findings
