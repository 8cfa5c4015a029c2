#include "core/findings/endings.h"
#include "core/findings/inspection.h"

namespace clscope::findings {

void findOverReleases(Inspection& inspection) {
    const Model& model = inspection.model;
    for (const model::StaleUse& use : model.staleUses) {
        Finding* finding =
            use.releases ? inspection.claim(Rule::OverRelease, Severity::Error, use.call) : nullptr;
        if (!finding)
            continue;
        const bool svm = model[use.object].kind == ObjectKind::Svm;
        finding->message =
            fmt::format("{} {} {} again, after the program gave up its last reference{}{}.",
                        functionOf(model, use.call), svm ? "frees" : "releases", nameOf(model, use.object),
                        use.destroyed ? "" : ", and so takes one that another object or a command relies on",
                        fatalOutcome(model, use.call));
        finding->advice =
            svm ? "Free each allocation once, and set the pointer to NULL afterwards."
                : "Release once for the creation and once for each retain. Where two owners share "
                  "a handle, the second must retain it; a handle from a clGet...Info query is not "
                  "yours to release.";
        finding->object = use.object;
        finding->related = lifeOf(model, use.object);
    }
}

} // namespace clscope::findings
