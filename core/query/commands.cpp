#include "core/query/commands.h"

#include "core/api/opencl.h"
#include "core/model/accesses.h"
#include "core/query/matcher.h"

#include <memory>

namespace clscope::query {
using namespace model;
using api::CommandKind;

namespace {

using GroupKey = std::tuple<CommandKind, std::uint32_t, StackId, ObjectId>;

GroupKey groupKeyOf(const Model& model, SiteLines& lines, CommandId id) {
    const CallId call = model[id].call;
    const ObjectId object = model[call].subject;
    const StackId creation = object ? model[model[object].createdBy].stack : StackId();
    return {model[id].kind, lines(call), creation, creation ? ObjectId() : object};
}

bool movesMemory(const Command& command) {
    return command.kind >= CommandKind::Read && command.kind <= CommandKind::Unmap;
}

} // namespace

std::pair<std::size_t, std::size_t> commandsWithin(const Model& model, TimeRange range) {
    return {model.commands.partitionPoint([&](const Command& c) { return model[c.call].start < range.from; }),
            model.commands.partitionPoint([&](const Command& c) { return model[c.call].start <= range.to; })};
}

std::uint64_t TransferSizes::operator()(CommandId id) {
    const Command& command = m_model[id];
    if (!movesMemory(command))
        return 0;
    const Call& call = m_model[command.call];
    // Only these are described by their call's arguments alone.
    if (call.signature().effect.command != command.kind || command.kind == CommandKind::Unmap)
        return transferBytes(m_model, id);
    Known& known = m_known[call.arguments % m_known.size()];
    if (!known.call || m_model[known.call].arguments != call.arguments ||
        m_model[known.call].function != call.function)
        known = {command.call, transferBytes(m_model, id)};
    return known.bytes;
}

std::uint64_t TransferSizes::moved(CommandId id) {
    const CommandKind kind = m_model[id].kind;
    return kind == CommandKind::Fill || kind == CommandKind::Unmap ? 0 : (*this)(id);
}

std::vector<TransferGroup> transferGroups(const Model& model, TimeRange range, const Filter& filter) {
    struct Tally {
        TransferGroup group;
        std::uint64_t measuredBytes = 0;
        Nanoseconds measuredTime = 0;
        std::unordered_set<ObjectId> objects;
    };
    const Matcher matches(model, filter);
    SiteLines lines(model);
    TransferSizes sizes(model);
    std::map<GroupKey, Tally> tallies;
    for (auto [row, end] = commandsWithin(model, range); row < end; ++row) {
        const CommandId id(row);
        const Command& command = model[id];
        if (!movesMemory(command) || !command.accepted || !matches(id))
            continue;
        Tally& tally = tallies[groupKeyOf(model, lines, id)];
        TransferGroup& group = tally.group;
        const std::uint64_t bytes = sizes(id);
        group.kind = command.kind;
        group.first = std::min(group.first, id);
        group.bytes += bytes;
        group.times.add(command);
        tally.objects.insert(model[command.call].subject);
        if (command.measured()) {
            tally.measuredTime += command.duration.ns();
            tally.measuredBytes += bytes;
        }
    }
    std::vector<TransferGroup> groups;
    for (auto& [key, tally] : tallies) {
        TransferGroup& group = groups.emplace_back(tally.group);
        group.objects = tally.objects.size();
        if (tally.measuredTime > 0)
            group.bytesPerSecond =
                1e9 * static_cast<double>(tally.measuredBytes) / static_cast<double>(tally.measuredTime);
    }
    std::ranges::stable_sort(groups, std::greater(), [](const TransferGroup& group) {
        return std::pair(group.times.total, group.bytes);
    });
    return groups;
}

CommandFilter inGroupOf(const Model& model, CommandId member) {
    const auto lines = std::make_shared<SiteLines>(model);
    return [&model, lines, key = groupKeyOf(model, *lines, member)](CommandId id) {
        return groupKeyOf(model, *lines, id) == key;
    };
}

std::map<std::string, std::uint64_t> localMemoryByKernel(const Model& model) {
    std::vector<std::uint64_t> most(model.kernels.size());
    for (const LaunchId id : model.launches.ids()) {
        const Launch& launch = model[id];
        if (!launch.kernel)
            continue;
        const std::vector<KernelParameter>& parameters = model[launch.kernel].parameters;
        std::uint64_t bytes = 0;
        for (std::size_t index = 0; index < std::min<std::size_t>(parameters.size(), launch.bindingCount);
             ++index)
            if (const CallId set = model.bindings[launch.firstBinding + index].setBy;
                set && parameters[index].addressSpace == CL_KERNEL_ARG_ADDRESS_LOCAL)
                bytes += Arguments(model, set).number(Meaning::ArgumentSize);
        most[launch.kernel.index()] = std::max(most[launch.kernel.index()], bytes);
    }
    std::map<std::string, std::uint64_t> byName;
    for (const KernelId id : model.kernels.ids()) {
        std::uint64_t& bytes = byName[model[id].name];
        bytes = std::max(bytes, model[id].localBytes + most[id.index()]);
    }
    return byName;
}

} // namespace clscope::query
