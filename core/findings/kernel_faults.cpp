#include "core/findings/kernel_faults.h"

#include "core/model/arguments.h"

#include <set>

namespace clscope::findings {

FaultView::FaultView(const Model& inspected, const model::KernelFault& found)
    : model(inspected), fault(found), launch(model[model[fault.command].launch]) {
    const model::Arguments arguments(model, model[fault.command].call);
    const api::Grid grid = api::launchOf(arguments);
    m_global.assign(grid.global.begin(), grid.global.end());
    m_offset.assign(grid.offset.begin(), grid.offset.end());
}

std::string FaultView::kernel() const {
    return capitalized(actorOf(model, fault.command));
}

std::string FaultView::object() const {
    using Kind = twin::Object::Kind;
    const twin::Object& object = fault.object;
    const char* space = object.space == twin::Space::Local     ? "local"
                        : object.space == twin::Space::Private ? "private"
                                                               : "constant";
    switch (object.kind) {
    case Kind::Argument: return fmt::format("argument {} ({})", fault.argument, object.name);
    case Kind::Variable:
        return fmt::format("{} {} '{}'", space, object.isArray ? "array" : "variable", object.name);
    case Kind::Member: return fmt::format("member array '{}'", object.name);
    case Kind::Null: return "a null pointer";
    default: return "the memory behind a stored pointer";
    }
}

std::int64_t FaultView::indexOf(std::int64_t offset) const {
    const auto size = static_cast<std::int64_t>(elementBytes());
    return offset / size - (offset % size < 0);
}

std::string FaultView::element() const {
    if (!fault.object.isArray || fault.object.element.bytes == 0)
        return object();
    return fmt::format("element {} of {}", formatSigned(indexOf(fault.value)), object());
}

std::array<std::uint64_t, 3> FaultView::idOf(std::uint64_t item) const {
    std::array<std::uint64_t, 3> id{};
    for (std::size_t axis = 0; axis < std::min(m_global.size(), id.size()); ++axis) {
        const std::uint64_t size = std::max<std::uint64_t>(m_global[axis], 1);
        id[axis] = item % size + (axis < m_offset.size() ? m_offset[axis] : 0);
        item /= size;
    }
    return id;
}

std::string FaultView::workItem(std::uint64_t item) const {
    const auto [x, y, z] = idOf(item);
    if (m_global.size() < 2)
        return "work-item " + formatCount(x);
    return m_global.size() == 2 ? fmt::format("work-item ({}, {})", x, y)
                                : fmt::format("work-item ({}, {}, {})", x, y, z);
}

ObjectId FaultView::memory() const {
    const std::vector<model::Binding> bindings = bindingsOf(model, model[fault.command].launch);
    return static_cast<std::size_t>(fault.argument) < bindings.size() ? bindings[fault.argument].object
                                                                      : ObjectId();
}

KernelSite FaultView::siteOf(const twin::Site& site, std::uint64_t item) const {
    return {model[launch.kernel].name, launch.kernelObject, site.line, idOf(item)};
}

std::string_view verbOf(const twin::Site& site) {
    return site.kind == twin::Site::Kind::Read    ? "reads"
           : site.kind == twin::Site::Kind::Write ? "writes"
                                                  : "updates";
}

std::string formatSigned(std::int64_t number) {
    return number < 0 ? "-" + formatCount(-static_cast<std::uint64_t>(number)) : formatCount(number);
}

bool comesWith(const Model& model, const model::KernelFault& fault, twin::FaultKind kind) {
    // A launch has at most this many faults, and they lie close together.
    const auto reach = static_cast<std::ptrdiff_t>(twin::Report().faults.size());
    const std::ptrdiff_t at = &fault - model.kernelFaults.data();
    return std::any_of(model.kernelFaults.begin() + std::max<std::ptrdiff_t>(at - reach, 0),
                       model.kernelFaults.begin() + std::min(at + reach, std::ssize(model.kernelFaults)),
                       [&](const model::KernelFault& other) {
                           return other.command == fault.command && other.kind == kind &&
                                  other.object.name == fault.object.name;
                       });
}

void reportFaults(Inspection& inspection, Rule rule, Severity severity,
                  const std::function<bool(const model::KernelFault&)>& matches,
                  void (*describe)(const FaultView&, Finding&)) {
    using Place = std::pair<std::string_view, std::uint32_t>;
    std::map<std::tuple<Place, Place, std::string_view>, int> variants;
    std::set<std::pair<CommandId, int>> counted;
    for (const model::KernelFault& fault : inspection.model.kernelFaults) {
        if (!matches(fault))
            continue;
        // Either side of a race may be the one that notices it.
        const Place one{fault.site.line.file, fault.site.line.number},
            other{fault.other.line.file, fault.other.line.number};
        // The guard zones' findings have the argument as their variant, so these stay clear of those.
        const int variant = variants
                                .try_emplace({std::min(one, other), std::max(one, other), fault.object.name},
                                             -2 - static_cast<int>(variants.size()))
                                .first->second;
        if (!counted.emplace(fault.command, variant).second)
            continue;
        Finding* finding = severity == Severity::Note
                               ? inspection.add(rule, severity, fault.command, variant)
                               : inspection.claim(rule, severity, fault.command, variant);
        if (!finding)
            continue;
        const FaultView view(inspection.model, fault);
        finding->kernelSite = view.siteOf(fault.site, fault.item);
        describe(view, *finding);
        finding->object = view.memory() ? view.memory() : view.launch.kernelObject;
        if (view.memory())
            relateCreation(inspection.model, view.memory(), finding->related);
    }
}

} // namespace clscope::findings
