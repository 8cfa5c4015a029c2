#include "core/findings/inspection.h"

namespace clscope::findings {

void findChangedHostMemory(Inspection& inspection) {
    using Kind = model::Violation::Kind;
    const Model& model = inspection.model;
    for (const model::Violation& violation : model.violations) {
        if (violation.kind != Kind::HostMemoryChanged && violation.kind != Kind::HostMemoryUnmapped)
            continue;
        const CallId call = model[violation.command].call;
        Finding* finding = inspection.claim(Rule::HostMemoryChanged, Severity::Error, call);
        if (!finding)
            continue;
        finding->message = fmt::format(
            "The host memory of a non-blocking {}{} was {} before the program knew that the write had "
            "finished.",
            functionOf(model, call), violation.object ? " to " + nameOf(model, violation.object) : "",
            violation.kind == Kind::HostMemoryChanged ? "changed" : "freed or unmapped");
        finding->advice =
            "The driver may read the source at any time until the write is complete. Wait for its "
            "event before you reuse or free the memory, or make the write blocking.";
    }
}

} // namespace clscope::findings
