#include "core/findings/inspection.h"

namespace clscope::findings {

void findReadOnlyWrites(Inspection& inspection) {
    const Model& model = inspection.model;
    for (const model::Violation& violation : model.violations) {
        if (violation.kind != model::Violation::Kind::ReadOnlyWritten)
            continue;
        Finding* finding = inspection.claim(Rule::ReadOnlyWritten, Severity::Error, violation.command,
                                            violation.kernelArgument);
        if (!finding)
            continue;
        finding->message =
            fmt::format("{} wrote to {}, first at byte {}, although it was created with CL_MEM_READ_ONLY.",
                        culpritOf(model, violation),
                        reachedObject(model, violation.command, violation.object, violation.kernelArgument),
                        formatCount(violation.offset));
        finding->advice =
            "The flag says what kernels may do, not the host. Create it with CL_MEM_READ_WRITE, or "
            "make the parameter const so that the compiler finds the write.";
        finding->object = violation.object;
        relateCreation(model, violation.object, finding->related);
    }
}

} // namespace clscope::findings
