#include "core/findings/kernel_faults.h"

namespace clscope::findings {

void findOutOfBoundsWrites(Inspection& inspection) {
    findOutOfBoundsWritesInKernels(inspection);
    const Model& model = inspection.model;
    for (const model::Violation& violation : model.violations) {
        if (violation.kind != model::Violation::Kind::OutOfBoundsWrite)
            continue;
        Finding* finding = inspection.claim(Rule::OutOfBoundsWrite, Severity::Error, violation.command,
                                            violation.kernelArgument);
        if (!finding)
            continue;
        std::vector<std::string> reach;
        if (violation.bytesBefore > 0)
            reach.push_back(counted(violation.bytesBefore, "byte") + " before the start");
        if (violation.bytesAfter > 0)
            reach.push_back(counted(violation.bytesAfter, "byte") + " past the end");
        finding->message =
            fmt::format("{} wrote {}{} of {}.", culpritOf(model, violation),
                        violation.beyondGuard ? "at least " : "up to ", listed(reach),
                        reachedObject(model, violation.command, violation.object, violation.kernelArgument));
        finding->advice =
            "Check the kernel's indices against the buffer's size, which counts bytes, not elements. "
            "If the global size is rounded up, the kernel must return early for the extra work-items.";
        finding->object = violation.object;
        relateCreation(model, violation.object, finding->related);
    }
}

} // namespace clscope::findings
