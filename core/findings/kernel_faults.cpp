#include "core/findings/kernel_faults.h"

#include "core/model/arguments.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

namespace clscope::findings {

namespace {

/// A work-item's global id, from its number in the launch.
std::vector<std::uint64_t> globalIdOf(const Model& model, CommandId launch, std::uint64_t item) {
    const model::Arguments arguments(model, model[launch].call);
    const api::Grid grid = api::launchOf(arguments);
    std::vector<std::uint64_t> id(std::clamp<std::size_t>(grid.global.size(), 1, 3));
    for (std::size_t axis = 0; axis < std::min(grid.global.size(), id.size()); ++axis) {
        const std::uint64_t size = std::max<std::uint64_t>(grid.global[axis], 1);
        id[axis] = item % size + (axis < grid.offset.size() ? grid.offset[axis] : 0);
        item /= size;
    }
    return id;
}

} // namespace

KernelSite kernelSiteOf(const Model& model, CommandId command, const twin::Line& line, std::uint64_t item) {
    const model::Launch& launch = model[model[command].launch];
    KernelSite site{model[launch.kernel].name, launch.kernelObject, line};
    std::ranges::copy(globalIdOf(model, command, item), site.workItem.begin());
    return site;
}

std::optional<KernelSite> originOfNonFinite(const Model& model, CommandId launch, twin::FaultKind kind,
                                            std::optional<std::uint64_t> element) {
    const auto distanceOf = [at = element.value_or(0)](const model::KernelFault* fault) {
        return std::max(fault->item, at) - std::min(fault->item, at);
    };
    const model::KernelFault* nearest = nullptr;
    for (const model::KernelFault& fault : model.kernelFaults)
        if (fault.command == launch && fault.kind == kind &&
            (!nearest || distanceOf(&fault) < distanceOf(nearest)))
            nearest = &fault;
    return nearest ? std::optional(kernelSiteOf(model, launch, nearest->site.line, nearest->item))
                   : std::nullopt;
}

FaultView::FaultView(const Model& inspected, const model::KernelFault& found)
    : model(inspected), fault(found), launch(model[model[fault.command].launch]) {}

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

std::string FaultView::workItem(std::uint64_t item) const {
    const std::vector<std::uint64_t> id = globalIdOf(model, fault.command, item);
    return id.size() == 1 ? "work-item " + formatCount(id[0])
                          : fmt::format("work-item ({})", fmt::join(id, ", "));
}

ObjectId FaultView::memory() const {
    const std::vector<model::Binding> bindings = bindingsOf(model, model[fault.command].launch);
    return static_cast<std::size_t>(fault.argument) < bindings.size() ? bindings[fault.argument].object
                                                                      : ObjectId();
}

KernelSite FaultView::siteOf(const twin::Site& site, std::uint64_t item) const {
    return kernelSiteOf(model, fault.command, site.line, item);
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
