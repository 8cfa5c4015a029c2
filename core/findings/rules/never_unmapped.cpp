#include "core/findings/inspection.h"

namespace clscope::findings {

void findOpenMappings(Inspection& inspection) {
    const Model& model = inspection.model;
    for (const model::Mapping& mapping : model.mappings) {
        if (mapping.unmap || !mapping.object)
            continue;
        const model::Object& object = model[mapping.object];
        const CallId call = model[mapping.map].call;
        const bool tooLate = object.releasedBy || inspection.ranToItsEnd(model.processOf(call));
        if (!tooLate || inspection.claimed(call) || (object.flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0)
            continue;
        Finding* finding = inspection.add(Rule::NeverUnmapped, Severity::Warning, call);
        if (!finding)
            continue;
        finding->message = fmt::format("{} was mapped with {} and never unmapped before {}.",
                                       capitalized(nameOf(model, mapping.object)),
                                       api::flagNames(api::Type::MapFlags, mapping.flags),
                                       object.releasedBy ? "its release" : "the program ended");
        finding->advice =
            fmt::format("Call {} once for each map. Until then, what the host wrote need not reach "
                        "the device, and the driver may keep the memory.",
                        object.kind == ObjectKind::Svm ? "clEnqueueSVMUnmap" : "clEnqueueUnmapMemObject");
        finding->object = mapping.object;
        finding->related = lifeOf(model, mapping.object);
    }
}

} // namespace clscope::findings
