#include "core/findings/kernel_faults.h"

namespace clscope::findings {
namespace {

void describeWriteOnlyRead(const FaultView& view, Finding& finding) {
    finding.message = fmt::format("{} {} {}, although its buffer was created with CL_MEM_WRITE_ONLY.",
                                  view.kernel(), verbOf(view.fault.site), view.element());
    finding.advice =
        "The flag says what kernels may do, not the host, and what such a read gives is undefined. Create "
        "the buffer with CL_MEM_READ_WRITE.";
}

} // namespace

void findWriteOnlyReads(Inspection& inspection) {
    reportFaults(
        inspection, Rule::WriteOnlyRead, Severity::Warning,
        [](const auto& fault) { return fault.kind == twin::FaultKind::WriteOnlyRead; },
        describeWriteOnlyRead);
}

} // namespace clscope::findings
