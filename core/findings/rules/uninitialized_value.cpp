#include "core/findings/kernel_faults.h"

namespace clscope::findings {
namespace {

void describeUnwritten(const FaultView& view, Finding& finding) {
    const twin::Object& object = view.fault.object;
    const std::uint64_t inElement = static_cast<std::uint64_t>(view.fault.value) % view.elementBytes();
    const std::optional<api::ElementType> type = api::builtInType(object.element.name);
    std::string part;
    if (inElement != 0 && type && type->width > 1)
        part = fmt::format("component {} of ", inElement / bytesOf(type->scalar));
    finding.message =
        fmt::format("{} reads {}{}, which nothing has written.", view.kernel(), part, view.element());
    if (view.memory())
        finding.advice =
            "New memory holds whatever was there before, and a leftover NaN survives even a product with "
            "zero. Fill the buffer first, or check that the upload or the earlier kernel covers all of it.";
    else if (view.fault.object.space == twin::Space::Local)
        finding.advice =
            "Local memory starts with what another group left. Write every element that will be read, also "
            "those past the end of the data, and then call barrier.";
    else
        finding.advice = "Private memory does not start as zero. Give it a value where it is declared.";
}

} // namespace

void findUninitializedValues(Inspection& inspection) {
    // A read that overtakes its write is a race, and no more than that.
    const auto matches = [&](const model::KernelFault& fault) {
        return fault.kind == twin::FaultKind::Unwritten &&
               !comesWith(inspection.model, fault, twin::FaultKind::Race);
    };
    const auto ofBuffer = [](const model::KernelFault& fault) {
        return fault.object.space == twin::Space::Global || fault.object.space == twin::Space::Constant;
    };
    reportFaults(
        inspection, Rule::UninitializedValue, Severity::Warning,
        [&](const auto& fault) { return ofBuffer(fault) && matches(fault); }, describeUnwritten);
    reportCauses(
        inspection, Rule::UninitializedValue, Severity::Warning,
        [&](const auto& fault) { return !ofBuffer(fault) && matches(fault); },
        [](const model::KernelFault& fault) { return fault.object.name; }, describeUnwritten);
}

} // namespace clscope::findings
