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

constexpr std::size_t mostRelated = 24;

bool isSameLine(const twin::Line& one, const twin::Line& other) {
    return one.number == other.number && one.file == other.file;
}

/// Unless the finding names that line already.
void relateLine(Finding& finding, std::string role, const KernelSite& site) {
    const auto isKnown = [&site](const std::optional<KernelSite>& known) {
        return known && isSameLine(known->line, site.line);
    };
    if (finding.related.size() < mostRelated && !isKnown(finding.kernelSite) &&
        std::ranges::none_of(finding.related, isKnown, &Related::kernelSite))
        finding.related.push_back({std::move(role), finding.call, site});
}

void relateCallers(const FaultView& view, Finding& finding) {
    const model::KernelFault& fault = view.fault;
    for (const auto& [callers, item] :
         {std::pair{&fault.callers, fault.item}, {&fault.otherCallers, fault.otherItem}})
        for (const twin::Caller& caller : *callers)
            relateLine(finding, fmt::format("'{}' is called here", caller.function),
                       kernelSiteOf(view.model, fault.command, caller.line, item));
}

void describeFirst(const FaultView& view, FaultWording describe, Finding& finding) {
    finding.kernelSite = view.siteOf(view.fault.site, view.fault.item);
    describe(view, finding);
    relateCallers(view, finding);
    finding.object = view.memory() ? view.memory() : view.launch.kernelObject;
    if (view.memory())
        relateCreation(view.model, view.memory(), finding.related);
}

/// A launch's faults lie close together.
std::span<const model::KernelFault> faultsNear(const Model& model, const model::KernelFault& fault) {
    constexpr std::ptrdiff_t reach = 256;
    const std::ptrdiff_t at = &fault - model.kernelFaults.data();
    return {model.kernelFaults.begin() + std::max<std::ptrdiff_t>(at - reach, 0),
            model.kernelFaults.begin() + std::min(at + reach, std::ssize(model.kernelFaults))};
}

/// Sets of names that can be joined.
class Causes {
public:
    std::size_t of(const std::string& name) {
        const auto [entry, isNew] = m_indices.try_emplace(name, m_parents.size());
        if (isNew)
            m_parents.push_back(entry->second);
        return rootOf(entry->second);
    }
    std::size_t rootOf(std::size_t index) const {
        return m_parents[index] == index ? index : rootOf(m_parents[index]);
    }
    void join(std::size_t one, std::size_t other) { m_parents[std::max(one, other)] = std::min(one, other); }

private:
    std::map<std::string, std::size_t> m_indices;
    std::vector<std::size_t> m_parents;
};

} // namespace

KernelSite kernelSiteOf(const Model& model, CommandId command, const twin::Line& line, std::uint64_t item) {
    const model::Launch& launch = model[model[command].launch];
    KernelSite site{model[launch.kernel].name, model[launch.kernelObject].parent, line};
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
                        : object.space == twin::Space::Global  ? "global"
                                                               : "constant";
    switch (object.kind) {
    case Kind::Argument: return fmt::format("argument {} ({})", fault.argument, object.name);
    case Kind::Variable:
        return fmt::format("{} {} '{}'", space, object.isArray ? "array" : "variable", object.name);
    case Kind::Member: return fmt::format("member array '{}'", object.name);
    case Kind::Literal: return "a string";
    case Kind::Null: return "a null pointer";
    default: return "the memory behind a stored pointer";
    }
}

std::int64_t FaultView::indexOf(std::int64_t offset) const {
    const auto size = static_cast<std::int64_t>(elementBytes());
    return offset / size - (offset % size < 0);
}

std::string FaultView::element() const {
    if (fault.site.function.starts_with("write_image"))
        return "a pixel of " + object();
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
    KernelSite place = kernelSiteOf(model, fault.command, site.line, item);
    if (fault.kind == twin::FaultKind::Race || fault.kind == twin::FaultKind::SameValue ||
        fault.kind == twin::FaultKind::Unwritten)
        place.offset = fault.value;
    return place;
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
    return std::ranges::any_of(faultsNear(model, fault), [&](const model::KernelFault& other) {
        return other.command == fault.command && other.kind == kind && other.object.name == fault.object.name;
    });
}

std::optional<std::int64_t> idleDimensionBeside(const Model& model, const model::KernelFault& fault) {
    for (const model::KernelFault& other : faultsNear(model, fault))
        if (other.command == fault.command && other.kind == twin::FaultKind::IdleDimension)
            return other.value;
    return {};
}

void reportFaults(Inspection& inspection, Rule rule, Severity severity, const FaultTest& matches,
                  FaultWording describe) {
    const Model& model = inspection.model;
    std::map<std::tuple<std::string_view, std::uint32_t, std::string_view>, int> variants;
    std::map<std::tuple<Site, model::KernelId, int>, Finding*> findings;
    std::set<std::pair<CommandId, int>> counted;
    for (const model::KernelFault& fault : model.kernelFaults) {
        if (!matches(fault))
            continue;
        // The guard zones' findings have the argument as their variant, so these stay clear of those.
        const int variant =
            variants
                .try_emplace({fault.site.line.file, fault.site.line.number, fault.object.name},
                             -2 - static_cast<int>(variants.size()))
                .first->second;
        const FaultView view(model, fault);
        Finding*& finding =
            findings[{inspection.siteOf(model[fault.command].call), view.launch.kernel, variant}];
        const bool isNewLaunch = counted.emplace(fault.command, variant).second;
        if (severity != Severity::Note && !model[fault.command].recorded)
            inspection.claim(model[fault.command].call);
        if (Finding* added = isNewLaunch ? inspection.add(rule, severity, fault.command, variant) : nullptr) {
            finding = added;
            describeFirst(view, describe, *finding);
        } else if (finding) {
            relateCallers(view, *finding);
        }
    }
}

void reportCauses(Inspection& inspection, Rule rule, Severity severity, const FaultTest& matches,
                  std::string (*causeOf)(const model::KernelFault&), FaultWording describe) {
    const Model& model = inspection.model;
    Causes causes;
    std::vector<std::pair<const model::KernelFault*, std::size_t>> faults;
    for (const model::KernelFault& fault : model.kernelFaults) {
        if (!matches(fault))
            continue;
        const model::Launch& launch = model[model[fault.command].launch];
        const std::string kernel = fmt::format("{} {} ", model[launch.kernel].name,
                                               model[fault.command].call < inspection.policy.since);
        const auto spell = [](const twin::Line& line) {
            return fmt::format("{}:{}:{}\n", line.file, line.number, line.text);
        };
        const std::string one = spell(fault.site.line), other = spell(fault.other.line),
                          cause = causeOf(fault);
        faults.emplace_back(&fault, causes.of(kernel + std::min(one, other) + std::max(one, other)));
        if (!cause.empty())
            causes.join(
                faults.back().second,
                causes.of(fmt::format("{}{} {}", kernel, model[launch.kernelObject].parent.index(), cause)));
    }

    std::map<std::size_t, Finding*> findings;
    std::set<std::pair<std::size_t, CommandId>> counted;
    std::set<std::pair<std::size_t, Site>> sites;
    for (const auto& [fault, first] : faults) {
        const std::size_t cause = causes.rootOf(first);
        const model::Command& command = model[fault->command];
        const FaultView view(model, *fault);
        Finding*& finding = findings[cause];
        if (severity != Severity::Note && !command.recorded)
            inspection.claim(command.call);
        if (counted.emplace(cause, fault->command).second) {
            if (finding) {
                ++finding->count;
            } else {
                finding = inspection.addAcrossSites(
                    rule, severity, command.call, fmt::format("fault {}", fault - model.kernelFaults.data()));
                describeFirst(view, describe, *finding);
            }
            if (sites.emplace(cause, inspection.siteOf(command.call)).second &&
                command.call != finding->call && finding->related.size() < mostRelated)
                finding->related.push_back({"also launched here", command.call});
        }
        relateLine(*finding, "also here", view.siteOf(fault->site, fault->item));
        if (fault->other.line.number != 0)
            relateLine(*finding, "also here", view.siteOf(fault->other, fault->otherItem));
        relateCallers(view, *finding);
    }
}

} // namespace clscope::findings
