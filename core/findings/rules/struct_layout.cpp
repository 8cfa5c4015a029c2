#include "core/findings/inspection.h"
#include "core/findings/launch_facts.h"
#include "core/model/arguments.h"
#include "core/model/sites.h"

#include <set>

namespace clscope::findings {
namespace {

using session::HostStruct;

/// The members of a kernel's struct, each with the host's that stands for it.
struct Pairing {
    const HostStruct* host = nullptr;
    std::vector<std::pair<const twin::Field*, const HostStruct::Member*>> members;

    static std::uint64_t bytesOf(const twin::Field& field) {
        return api::builtInType(field.type).value_or(api::ElementType()).bytes() * field.count;
    }
    /// A vector may be spelled as its scalars, so only the size of a scalar counts.
    static bool differs(const twin::Field& field, const HostStruct::Member& member) {
        const std::optional<api::ElementType> type = api::builtInType(field.type);
        return field.offset != member.offset ||
               (type && type->width == 1 && field.count == 1 && type->bytes() != member.bytes);
    }
    bool agrees(const twin::Type& type) const {
        return host->bytes == type.bytes && std::ranges::none_of(members, [](const auto& pair) {
                   return differs(*pair.first, *pair.second);
               });
    }
};

/// A member that is a vector in the kernel may be a struct or an array on the host.
bool standsFor(std::string_view host, std::string_view kernel) {
    return host.starts_with(kernel) &&
           (host.size() == kernel.size() || host[kernel.size()] == '.' || host[kernel.size()] == '[');
}

/// Nothing links the two languages but names: most members have the same, or else the struct itself has.
std::optional<Pairing> pairingOf(const twin::Type& type, const HostStruct& host) {
    Pairing found{&host};
    std::size_t listed = 0;
    for (const twin::Field& field : type.members) {
        const auto member = std::ranges::find_if(
            host.members, [&](const auto& each) { return standsFor(each.name, field.name); });
        if (member != host.members.end())
            found.members.emplace_back(&field, &*member);
        const std::size_t bracket = field.name.find('[');
        listed += bracket == std::string::npos || field.name.compare(bracket, 3, "[0]") == 0 ? 1 : 0;
    }
    if (found.members.size() > 1 && 2 * found.members.size() > listed)
        return found;
    if (host.name != type.name)
        return {};
    if (host.members.size() == type.members.size()) {
        found.members.clear();
        for (std::size_t i = 0; i < host.members.size(); ++i)
            found.members.emplace_back(&type.members[i], &host.members[i]);
    }
    return found;
}

/// A call that moves the bytes of an argument, or sets it.
struct Carrier {
    CallId call;
    std::uint64_t bytes = 0;
    bool isOneValue = false;

    bool canHold(const HostStruct& host) const {
        return host.bytes != 0 && (isOneValue ? bytes == host.bytes : bytes % host.bytes == 0);
    }
    std::span<const model::Frame> frames(const Model& model) const {
        return model[call].stack ? model[model[call].stack].frames : std::span<const model::Frame>();
    }
};

/// The struct that the host gave is not recorded. It is looked for in the innermost frame whose line names
/// any that could be it. None if one of those agrees with the kernel's.
std::optional<Pairing> findOtherLayout(const Model& model, const Carrier& carrier, const twin::Type& type) {
    for (const model::Frame& frame : carrier.frames(model)) {
        std::optional<Pairing> best;
        for (const HostStruct& host : frame.structs) {
            const std::optional<Pairing> found = carrier.canHold(host) ? pairingOf(type, host) : std::nullopt;
            if (found && found->agrees(type))
                return {};
            if (found && (!best || found->members.size() > best->members.size()))
                best = found;
        }
        if (best)
            return best;
    }
    return {};
}

void describeLayouts(Finding& finding, const std::string& parameter, const Pairing& pairing,
                     const twin::Type& type) {
    constexpr std::size_t mostShown = 16;
    const HostStruct& host = *pairing.host;
    std::vector<std::string> moved;
    std::string first =
        fmt::format("it has {}, and the kernel's {}", counted(host.bytes, "byte"), formatCount(type.bytes));
    for (const auto& [field, member] : pairing.members) {
        if (!Pairing::differs(*field, *member))
            continue;
        if (moved.empty())
            first = field->offset != member->offset
                        ? fmt::format("'{}' is at byte {} on the host, and at {} in the kernel", field->name,
                                      member->offset, field->offset)
                        : fmt::format("'{}' has {} on the host, and {} in the kernel", field->name,
                                      counted(member->bytes, "byte"), Pairing::bytesOf(*field));
        moved.push_back(fmt::format("'{}'", field->name));
    }
    if (moved.size() > 1)
        first += fmt::format(". {} {} too", listed({moved.begin() + 1, moved.end()}),
                             moved.size() > 2 ? "differ" : "differs");
    finding.message = fmt::format("The host's struct {} is not laid out like the {} of {}: {}.", host.name,
                                  type.name, parameter, first);
    finding.advice = "In a kernel each member is aligned to its own size, a vector too, and a 3-vector takes "
                     "the room of four. "
                     "Give the host's struct the same members in the same order, with the cl_ types, such as "
                     "cl_float2 and cl_long.";
    finding.detail = fmt::format("{:10} {:>9} {:>9}\n", "bytes", "host", "kernel");
    const auto addRow = [&](std::string_view name, std::uint64_t at, std::uint64_t bytes,
                            std::uint64_t kernelAt, std::uint64_t kernelBytes) {
        finding.detail +=
            fmt::format("{:10} {:>9} {:>9}\n", name, fmt::format("{} to {}", at, at + bytes - 1),
                        fmt::format("{} to {}", kernelAt, kernelAt + kernelBytes - 1));
    };
    for (const auto& [field, member] : pairing.members | std::views::take(mostShown)) {
        std::uint64_t end = member->offset + member->bytes;
        for (const HostStruct::Member& part : host.members)
            end = standsFor(part.name, field->name) ? std::max(end, part.offset + part.bytes) : end;
        addRow(field->name, member->offset, end - member->offset, field->offset, Pairing::bytesOf(*field));
    }
    addRow("all of it", 0, host.bytes, 0, type.bytes);
}

bool mayBeStruct(const model::KernelParameter& parameter) {
    using Kind = model::KernelParameter::Kind;
    const Kind kind = parameter.kind();
    return (kind == Kind::Value || kind == Kind::Global || kind == Kind::Constant) &&
           !parameter.elementType();
}

bool hasStructs(const Model& model, const Carrier& carrier) {
    return std::ranges::any_of(carrier.frames(model), [&](const model::Frame& frame) {
        return std::ranges::any_of(frame.structs,
                                   [&](const HostStruct& host) { return carrier.canHold(host); });
    });
}

using Transfers = std::unordered_map<ObjectId, std::vector<CallId>>;

/// The first reads and writes of each buffer.
Transfers firstTransfers(const Model& model) {
    constexpr std::size_t most = 4;
    Transfers transfers;
    for (const CommandId id : model.commands.ids())
        if (model[id].kind == api::CommandKind::Read || model[id].kind == api::CommandKind::Write)
            if (std::vector<CallId>& calls = transfers[model[model[id].call].subject]; calls.size() < most)
                calls.push_back(model[id].call);
    return transfers;
}

using ToldArguments =
    std::set<std::tuple<Site, std::string, std::uint64_t>>; ///< With their kernels and indices.

void checkStructArgument(Inspection& inspection, LaunchFacts& facts, Transfers& transfers,
                         ToldArguments& told, CallId call) {
    const Model& model = inspection.model;
    const model::Arguments arguments(model, call);
    const ObjectId kernel = model[call].subject, buffer = arguments.object(Meaning::ArgumentValue);
    const std::vector<model::KernelParameter>& parameters = kernelOf(model, kernel).parameters;
    const std::uint64_t index = arguments.number(Meaning::ArgumentIndex);
    const std::vector<ObjectId>& devices = contextOf(model, model[kernel].context).devices;
    if (index >= parameters.size() || !mayBeStruct(parameters[index]) || devices.empty() ||
        parameters[index].takesMemory() != static_cast<bool>(buffer) || !kernelLibraryOf(model, call).empty())
        return;
    std::vector<Carrier> carriers{buffer ? Carrier{model[buffer].createdBy, model[buffer].size}
                                         : Carrier{call, arguments.number(Meaning::ArgumentSize), true}};
    for (const CallId transfer : buffer ? transfers[buffer] : std::vector<CallId>())
        carriers.push_back({transfer, model::Arguments(model, transfer).number(Meaning::Size)});
    std::erase_if(carriers, [&](const Carrier& each) { return each.bytes == 0 || !hasStructs(model, each); });
    const twin::KernelFacts* known = carriers.empty() ? nullptr : facts.of(kernel, devices.front());
    if (!known || known->parameters[index].type.members.empty())
        return;
    const twin::Type& type = known->parameters[index].type;
    std::optional<Pairing> pairing;
    const auto carrier = std::ranges::find_if(carriers, [&](const Carrier& each) {
        return (pairing = findOtherLayout(model, each, type)).has_value();
    });
    // Only the first calls from a place are looked at, so they are not counted.
    if (!pairing || !told.emplace(inspection.siteOf(call), known->name, index).second)
        return;
    if (Finding* finding =
            inspection.add(Rule::StructLayout, Severity::Warning, call, static_cast<int>(index))) {
        describeLayouts(*finding,
                        fmt::format("{} in kernel '{}'", argumentOf(model, kernel, index), known->name),
                        *pairing, type);
        if (buffer)
            finding->related.push_back({"the host's struct is used here", carrier->call});
    }
}

} // namespace

void findOtherStructLayouts(Inspection& inspection) {
    const Model& model = inspection.model;
    std::vector<bool> takesStructs;
    takesStructs.reserve(model.kernels.size());
    for (const model::KernelId id : model.kernels.ids())
        takesStructs.push_back(std::ranges::any_of(model[id].parameters, mayBeStruct));
    const auto namesStructs = [&](model::StackId stack) {
        return std::ranges::any_of(model[stack].frames,
                                   [](const model::Frame& frame) { return !frame.structs.empty(); });
    };
    if (std::ranges::count(takesStructs, true) == 0 || std::ranges::none_of(model.stacks.ids(), namesStructs))
        return;
    LaunchFacts facts(model);
    Transfers transfers = firstTransfers(model);
    ToldArguments told;
    // A loop sets the same arguments from the same places. One place may set all of a kernel's.
    std::unordered_map<std::uint64_t, std::size_t> looks;
    for (const CallId id : model.calls.ids()) {
        const model::Call& call = model[id];
        if (call.function != Function::clSetKernelArg || !call.stack || !call.subject ||
            model[call.subject].kind != ObjectKind::Kernel)
            continue;
        const std::uint32_t kernel = model[call.subject].details;
        if (kernel < takesStructs.size() && takesStructs[kernel] &&
            looks[std::uint64_t{kernel} << 32 | call.stack.index()]++ <
                model[model::KernelId(kernel)].parameters.size())
            checkStructArgument(inspection, facts, transfers, told, id);
    }
}

} // namespace clscope::findings
