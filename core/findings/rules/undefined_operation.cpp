#include "core/findings/kernel_faults.h"

namespace clscope::findings {
namespace {

void describeUndefined(const FaultView& view, Finding& finding) {
    const twin::Site& site = view.fault.site;
    if (site.kind == twin::Site::Kind::Division) {
        finding.message = fmt::format("{} divides an integer by zero.", view.kernel());
        finding.advice =
            "Each device gives its own answer, and none reports an error. Test the divisor first.";
        return;
    }
    finding.message = fmt::format("{} gives {} a factor of {}, which does not fit in 24 bits.", view.kernel(),
                                  site.function, formatSigned(view.fault.value));
    finding.advice = fmt::format(
        "Factors must lie from {}. Beyond that each device gives its own answer. Use the * operator.",
        site.type.starts_with('u') ? "0 to 16,777,215" : "-8,388,608 to 8,388,607");
}

} // namespace

void findUndefinedOperations(Inspection& inspection) {
    reportCauses(
        inspection, Rule::UndefinedOperation, Severity::Error,
        [](const auto& fault) { return fault.kind == twin::FaultKind::Undefined; },
        [](const model::KernelFault& /*fault*/) { return std::string(); }, describeUndefined);
}

} // namespace clscope::findings
