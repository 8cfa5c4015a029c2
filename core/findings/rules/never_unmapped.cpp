#include "core/findings/inspection.h"
#include "core/model/sites.h"

#include <unordered_map>

namespace clscope::findings {
namespace {

/// An allocator such as opencl.hpp's maps SVM as it hands it out, so that a container can use it. The
/// container's destructor then needs it mapped too, and nothing is lost when it is freed so.
bool wasHandedOutMapped(const Model& model, const model::Object& object, CallId firstMap) {
    const auto originOf = [&](CallId call) {
        const model::Frame* own = ownFrameOf(model, call);
        return std::pair(outsideFunctionOf(model, call), own ? model::placeOf(*own) : "");
    };
    return object.kind == ObjectKind::Svm && !originOf(firstMap).first.empty() &&
           originOf(firstMap) == originOf(object.createdBy);
}

} // namespace

void findOpenMappings(Inspection& inspection) {
    const Model& model = inspection.model;
    std::unordered_map<ObjectId, CallId> firstMaps;
    for (const model::Mapping& mapping : model.mappings) {
        const CallId call = model[mapping.map].call;
        const CallId firstMap = firstMaps.try_emplace(mapping.object, call).first->second;
        if (mapping.unmap || !mapping.object)
            continue;
        const model::Object& object = model[mapping.object];
        const bool tooLate = object.releasedBy || inspection.ranToItsEnd(model.processOf(call));
        if (!tooLate || inspection.claimed(call) || (object.flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0 ||
            wasHandedOutMapped(model, object, firstMap))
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
