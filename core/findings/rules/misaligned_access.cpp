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

void describeWidening(const FaultView& view, Finding& finding) {
    const twin::Site& site = view.fault.site;
    const std::string& declared = view.fault.object.element.name;
    finding.message = fmt::format("{} {} local {} as {}, which needs an alignment of {}, but declares it as "
                                  "{}, which is sure of only {}.",
                                  view.kernel(), verbOf(site), view.object(), site.type,
                                  counted(site.alignment, "byte"), declared, formatSigned(view.fault.value));
    finding.advice = fmt::format(
        "Where it lies depends on the device and on the kernel's other local memory, and a GPU stops at a "
        "misaligned access. Declare it as a pointer to {} or to a wider type, or use vloadn and vstoren.",
        site.type);
}

} // namespace

void findMisalignedAccesses(Inspection& inspection) {
    using enum twin::FaultKind;
    reportCauses(
        inspection, Rule::MisalignedAccess, Severity::Error,
        [](const auto& fault) { return fault.kind == Underaligned; },
        [](const model::KernelFault& fault) { return fault.object.name; }, describeWidening);
    reportFaults(
        inspection, Rule::MisalignedAccess, Severity::Error,
        [&](const auto& fault) {
            const bool startIsToBlame = fault.value % std::max<std::int64_t>(fault.site.alignment, 1) == 0;
            return fault.kind == Misaligned &&
                   !(startIsToBlame && comesWith(inspection.model, fault, Underaligned));
        },
        describeMisalignment);
}

} // namespace clscope::findings
