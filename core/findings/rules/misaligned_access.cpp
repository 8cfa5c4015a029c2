#include "core/findings/kernel_faults.h"

namespace clscope::findings {
namespace {

void describeMisalignment(const FaultView& view, Finding& finding) {
    const twin::Site& site = view.fault.site;
    const bool offsetIsAligned = view.fault.value % std::max<std::int64_t>(site.alignment, 1) == 0;
    finding.message = fmt::format(
        "{} {} {} at byte {} of {}, {} not aligned to {}.", view.kernel(), verbOf(site),
        site.function.empty() ? "one " + site.type : "with " + site.function, formatSigned(view.fault.value),
        view.object(), offsetIsAligned ? "whose start is" : "which is", counted(site.alignment, "byte"));
    finding.advice =
        offsetIsAligned
            ? "Align the memory itself: host memory behind CL_MEM_USE_HOST_PTR, an SVM pointer, or "
              "an array that is cast to a wider type."
            : "A GPU stops the kernel here, though a CPU may let it pass. Use vloadn and vstoren, "
              "which need only an element's alignment, or pad the stride.";
}

} // namespace

void findMisalignedAccesses(Inspection& inspection) {
    reportFaults(
        inspection, Rule::MisalignedAccess, Severity::Error,
        [](const auto& fault) { return fault.kind == twin::FaultKind::Misaligned; }, describeMisalignment);
}

} // namespace clscope::findings
