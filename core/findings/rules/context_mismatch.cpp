#include "core/findings/endings.h"
#include "core/findings/inspection.h"

namespace clscope::findings {

void findContextMismatches(Inspection& inspection) {
    const Model& model = inspection.model;
    const auto contextOf = [&](ObjectId id) {
        return model[id].kind == ObjectKind::Context ? id : model[id].context;
    };
    const auto placed = [&](ObjectId id) {
        return contextOf(id) == id ? nameOf(model, id)
                                   : fmt::format("{} of {}", nameOf(model, id), nameOf(model, contextOf(id)));
    };
    for (const model::ContextMix& mix : model.contextMixes) {
        if (inspection.claimed(mix.call))
            continue;
        Finding* finding = inspection.claim(Rule::ContextMismatch, Severity::Error, mix.call);
        if (!finding)
            continue;
        const model::Call& call = model[mix.call];
        const std::string outcome = call.failed()   ? ", and failed with " + api::errorName(call.status)
                                    : call.returned ? ", which this driver accepts and others refuse"
                                                    : fatalOutcome(model, mix.call);
        finding->message = fmt::format("{} mixes {} with {}{}.", call.signature().name, placed(mix.first),
                                       placed(mix.other), outcome);
        finding->advice =
            "An object works only in the context that it was created in. Use one context for all "
            "of them (it can hold several devices), or create the object again in the new context.";
        finding->object = mix.other;
        for (const ObjectId id : {mix.other, mix.first}) {
            relateCreation(model, id, finding->related);
            if (contextOf(id) != id)
                relateCreation(model, contextOf(id), finding->related);
        }
    }
}

} // namespace clscope::findings
