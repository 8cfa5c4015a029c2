#pragma once

#include "core/findings/inspection.h"

#include <functional>

/// What the rules of --check-kernels share.
namespace clscope::findings {

/// A fault, with the phrases that describe it.
class FaultView {
public:
    FaultView(const Model& inspected, const model::KernelFault& found);

    const Model& model;
    const model::KernelFault& fault;
    const model::Launch& launch;

    /// "Kernel 'blur'"
    std::string kernel() const;
    /// "argument 0 (in)", "local array 'tile'"
    std::string object() const;
    /// "element 7 of argument 0 (in)", or for a single variable just its name.
    std::string element() const;
    /// "work-item 7", "work-item (7, 2)"
    std::string workItem(std::uint64_t item) const;
    std::uint64_t elementBytes() const {
        return std::clamp<std::uint64_t>(fault.object.element.bytes, 1, 1U << 31);
    }
    /// The element that a byte offset lies in, which is negative in front of the object.
    std::int64_t indexOf(std::int64_t offset) const;
    /// The memory object behind the argument, if there is one.
    ObjectId memory() const;
    KernelSite siteOf(const twin::Site& site, std::uint64_t item) const;
};

/// `item` is a work-item's number in the launch, as in twin::Fault.
KernelSite kernelSiteOf(const Model& model, CommandId command, const twin::Line& line, std::uint64_t item);

/// The line on which a launch made NaN or Inf out of other numbers, if it ran with --check-kernels and
/// --contents. Of several, it is the one whose first work-item is nearest to `element`.
std::optional<KernelSite> originOfNonFinite(const Model& model, CommandId launch, twin::FaultKind kind,
                                            std::optional<std::uint64_t> element = {});

/// "reads", "writes" or "updates"
std::string_view verbOf(const twin::Site& site);
/// With separators and a sign: "-1,024"
std::string formatSigned(std::int64_t number);

using FaultTest = std::function<bool(const model::KernelFault&)>;
/// Gives a finding its message and advice, from its first fault.
using FaultWording = void (*)(const FaultView&, Finding&);

/// For mistakes that the host may have a part in. Makes one finding for each kernel line and object at each
/// launch site, from the faults that `matches`, and counts the launches.
void reportFaults(Inspection& inspection, Rule rule, Severity severity, const FaultTest& matches,
                  FaultWording describe);

/// For mistakes in a kernel's own code. Faults at the same lines have one cause, and so do those of one
/// program's kernel for which `causeOf` gives the same text, unless that is empty. Each cause is one finding,
/// with its other lines and launch sites as related sites.
void reportCauses(Inspection& inspection, Rule rule, Severity severity, const FaultTest& matches,
                  std::string (*causeOf)(const model::KernelFault&), FaultWording describe);

/// Whether the launch of `fault` has another of that kind on the same object.
bool comesWith(const Model& model, const model::KernelFault& fault, twin::FaultKind kind);

/// The dimension that the launch of `fault` has, and that its kernel never asks about, if there is one.
std::optional<std::int64_t> idleDimensionBeside(const Model& model, const model::KernelFault& fault);

/// The part of out-of-bounds-write that comes from inside kernels.
void findOutOfBoundsWritesInKernels(Inspection& inspection);

} // namespace clscope::findings
