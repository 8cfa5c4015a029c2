#include "core/findings/kernel_faults.h"

#include <bit>
#include <cmath>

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

void describeOverflow(const FaultView& view, Finding& finding) {
    const model::KernelFault& fault = view.fault;
    const twin::Site& site = fault.site;
    if (site.kind == twin::Site::Kind::Conversion) {
        const auto bits = static_cast<std::uint64_t>(fault.value);
        const double value = site.bytes == 8 ? std::bit_cast<double>(bits)
                                             : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
        const std::string number =
            site.bytes == 8 ? fmt::format("{}", value) : fmt::format("{}", static_cast<float>(value));
        finding.message =
            std::isnan(value)
                ? fmt::format("{} converts NaN to {}, which can't hold it.", view.kernel(), site.type)
                : fmt::format("{} converts {} to {}, which overflows.", view.kernel(), number, site.type);
        finding.advice = std::isnan(value)
                             ? fmt::format("Each device gives its own answer. Find where the NaN is made "
                                           "with --contents, or use convert_{}_sat, which gives 0.",
                                           site.type)
                             : fmt::format("Some devices give the nearest {0}, and others any bits. Use "
                                           "convert_{0}_sat, or clamp the value first.",
                                           site.type);
        return;
    }
    const auto right = static_cast<std::int64_t>(fault.furthest);
    finding.message =
        site.function == "-" && fault.value == 0
            ? fmt::format("{} negates {}, which overflows {}.", view.kernel(), formatSigned(right), site.type)
            : fmt::format("{} computes {} {} {}, which overflows {}.", view.kernel(),
                          formatSigned(fault.value), site.function,
                          right < 0 ? "(" + formatSigned(right) + ")" : formatSigned(right), site.type);
    finding.advice = fmt::format(
        "The result is undefined, and a compiler may assume that it never happens. {} If it is "
        "meant to wrap, as in a hash, use u{}.",
        site.bytes < 8 ? "Cast an operand to a wider type first." : "Scale the operands down.", site.type);
}

} // namespace

void findUndefinedOperations(Inspection& inspection) {
    reportCauses(
        inspection, Rule::UndefinedOperation, Severity::Error,
        [](const auto& fault) { return fault.kind == twin::FaultKind::Undefined; },
        [](const model::KernelFault& /*fault*/) { return std::string(); }, describeUndefined);
    reportCauses(
        inspection, Rule::UndefinedOperation, Severity::Warning,
        [](const auto& fault) { return fault.kind == twin::FaultKind::Overflow; },
        [](const model::KernelFault& /*fault*/) { return std::string(); }, describeOverflow);
}

} // namespace clscope::findings
