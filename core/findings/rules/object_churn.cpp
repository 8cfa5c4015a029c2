#include "core/findings/costs.h"
#include "core/findings/inspection.h"

namespace clscope::findings {
namespace {

struct Churn {
    ObjectId first;
    CallId firstRelease;
    std::uint64_t dropped = 0;
    std::uint64_t remade = 0; ///< Created when one had been dropped already.
    Nanoseconds cost = 0;
    std::uint64_t touchedBytes = 0; ///< Committing memory costs too, but in later calls.
};

bool worthKeeping(ObjectKind kind) {
    return api::isMemory(kind) || kind == ObjectKind::Kernel || kind == ObjectKind::Queue ||
           kind == ObjectKind::Context;
}

} // namespace

void findObjectChurn(Inspection& inspection) {
    constexpr std::uint64_t minDropped = 100, muchMemory = 64 << 20;
    const Model& model = inspection.model;
    std::map<Site, Churn> sites;
    for (const ObjectId id : model.objects.ids()) {
        const model::Object& object = model[id];
        if (!worthKeeping(object.kind) || object.origin != model::Origin::Created || !object.releasedBy)
            continue;
        Churn& churn = sites[inspection.siteOf(object.createdBy)];
        churn.first = std::min(churn.first, id);
        churn.remade += churn.firstRelease < object.createdBy ? 1 : 0;
        churn.firstRelease = std::min(churn.firstRelease, object.releasedBy);
        churn.cost += model[object.createdBy].duration.ns() + model[object.releasedBy].duration.ns();
        churn.touchedBytes += object.ownsMemory() && object.touched ? object.size : 0;
        ++churn.dropped;
    }
    const bool isTimed = hasOwnHostTimes(model);
    for (const auto& [site, churn] : sites) {
        // Many objects that live side by side are not churn.
        if (churn.dropped < minDropped || churn.remade < churn.dropped / 2 ||
            (!(isTimed && inspection.matters(churn.cost)) && churn.touchedBytes < muchMemory))
            continue;
        Finding& finding = *inspection.add(Rule::ObjectChurn, Severity::Note, model[churn.first].createdBy);
        finding.count = churn.dropped;
        finding.tellsCount = true;
        finding.message = fmt::format(
            "{} were created here and dropped again{}.", counted(churn.dropped, nounOf(model, churn.first)),
            isTimed ? fmt::format(", which took {} in those calls alone", formatDuration(churn.cost)) : "");
        finding.advice =
            "Create one before the loop and reuse it, or keep a pool. Drivers put off part of the "
            "cost until an object's first use.";
        finding.object = churn.first;
        finding.related.push_back({"released here", model[churn.first].releasedBy});
    }
}

} // namespace clscope::findings
