#include "core/query/call_tree.h"

#include "core/model/lifetimes.h"
#include "core/model/sites.h"
#include "core/query/commands.h"
#include "core/query/matcher.h"

namespace clscope::query {
using namespace model;

namespace {

class CostLedger {
public:
    bool estimated = false;

    explicit CostLedger(const Model& model) : m_model(model) {}

    Costs& costsOf(CallId call, KernelId kernel = {}) {
        const std::uint64_t what =
            kernel ? api::functionCount + kernel.index() : static_cast<std::size_t>(m_model[call].function);
        const std::uint64_t key = std::uint64_t{m_model[call].stack.index()} << 32 | what;
        if (!m_last || key != m_lastKey) {
            m_lastKey = key;
            m_last = &m_entries.try_emplace(key, StackCost{call, kernel}).first->second;
        }
        return m_last->costs;
    }

    StackCosts result() && {
        StackCosts result{.estimated = estimated};
        std::ranges::copy(m_entries | std::views::values, std::back_inserter(result.stacks));
        std::ranges::sort(result.stacks, {},
                          [](const StackCost& stack) { return std::pair(stack.call, stack.kernel); });
        return result;
    }

private:
    const Model& m_model;
    std::unordered_map<std::uint64_t, StackCost> m_entries;
    std::uint64_t m_lastKey = 0;
    StackCost* m_last = nullptr;
};

void addCommandCosts(const Model& model, TimeRange range, const Matcher& matches, CostLedger& ledger) {
    TransferSizes sizes(model);
    for (auto [row, end] = commandsWithin(model, range); row < end; ++row) {
        const CommandId id(row);
        const Command& command = model[id];
        if (!command.accepted || command.kind == api::CommandKind::Marker ||
            command.kind == api::CommandKind::Barrier || !matches(id))
            continue;
        Costs& costs =
            ledger.costsOf(command.call, command.launch ? model[command.launch].kernel : KernelId());
        costs[Cost::BytesMoved] += sizes.moved(id);
        costs[Cost::DeviceTime] += command.hasTimes() ? command.duration.ns() : 0;
        ledger.estimated |= command.estimated();
    }
}

void addWaitingCosts(const Model& model, TimeRange range, const Matcher& matches, CostLedger& ledger) {
    std::size_t row = model.callsBefore(range.from);
    for (; row < model.calls.size() && model[CallId(row)].start <= range.to; ++row)
        if (const CallId id(row); model[id].blocking && matches(id))
            ledger.costsOf(id)[Cost::HostWaiting] += model.endOf(id) - model[id].start;
}

void addMemoryCosts(const Model& model, TimeRange range, const Matcher& matches, CostLedger& ledger) {
    const Nanoseconds peak = peakWithin(model, range);
    for (const ObjectId id : model.objects.ids()) {
        const Object& object = model[id];
        if (!object.ownsMemory() || !matches(id))
            continue;
        const bool created = range.contains(model[object.createdBy].start);
        // The series of requested bytes steps while the creating call runs, before createdAt().
        const bool atPeak = model[object.createdBy].start <= peak && peak < object.destroyedAt;
        if (!created && !atPeak)
            continue;
        Costs& sums = ledger.costsOf(object.createdBy);
        sums[Cost::Allocated] += created ? object.size : 0;
        sums[Cost::Peak] += atPeak ? object.size : 0;
        const bool leaked =
            object.state() != State::Destroyed && model[model.processOf(id)].fate == Fate::Exited;
        sums[Cost::Leaked] += created && leaked ? object.size : 0;
    }
}

/// The nodes that a stack passes through, the outermost first. The line of its site goes with the last node
/// from the top down, and with the site's function from the bottom up.
std::vector<CallNode> pathOf(const Model& model, const StackCost& cost, Direction direction) {
    static const Stack none;
    const Call& call = model[cost.call];
    const Stack& stack = call.stack ? model[call.stack] : none;
    const std::string site = stack.site < 0 ? "" : placeOf(stack.frames[stack.site]);
    std::vector<CallNode> path;
    for (const int frame : programFrames(stack)) {
        const bool placed = direction == Direction::BottomUp && frame == stack.site;
        std::string name = functionNameOf(stack.frames[frame]);
        // A function that calls itself is one node, and so is a library without symbols.
        if (!path.empty() && path.back().name == name) {
            if (frame != stack.site)
                continue;
            path.pop_back();
        }
        path.push_back(
            {.name = std::move(name), .place = placed ? site : "", .call = cost.call, .frame = frame});
    }
    path.push_back({.name = cost.kernel ? model[cost.kernel].name : std::string(call.signature().name),
                    .kind = cost.kernel ? CallNode::Kind::Kernel : CallNode::Kind::Call,
                    .place = direction == Direction::TopDown ? site : "",
                    .call = cost.call,
                    .frame = stack.site,
                    .kernel = cost.kernel});
    if (direction == Direction::BottomUp)
        std::ranges::reverse(path);
    return path;
}

} // namespace

Costs& Costs::operator+=(const Costs& other) {
    for (std::size_t cost = 0; cost < values.size(); ++cost)
        values[cost] += other.values[cost];
    return *this;
}

Nanoseconds peakWithin(const Model& model, TimeRange range) {
    const Series& requested = model.requestedBytes;
    if (range == TimeRange())
        return requested.peak().value > 0 ? requested.peak().time : model.end;
    // The highest value so far only rises, so the moment it is reached can be found by halving.
    const std::int64_t peak = requested.between(range.from, range.to).high;
    const auto moments = std::views::iota(range.from, std::max(std::min(range.to, model.end), range.from));
    return *std::ranges::partition_point(
        moments, [&](Nanoseconds time) { return requested.between(range.from, time).high < peak; });
}

StackCosts costsByStack(const Model& model, TimeRange range, const Filter& filter,
                        const std::stop_token& stop) {
    const Matcher matches(model, filter);
    CostLedger ledger(model);
    for (const auto add : {addCommandCosts, addWaitingCosts, addMemoryCosts})
        if (!stop.stop_requested())
            add(model, range, matches, ledger);
    return std::move(ledger).result();
}

CallTree buildCallTree(const Model& model, const StackCosts& stackCosts, Direction direction) {
    CallTree tree{{.name = "all"}};
    std::map<std::tuple<std::uint32_t, CallNode::Kind, std::string, std::string>, std::uint32_t> known;
    for (const StackCost& cost : stackCosts.stacks) {
        std::uint32_t parent = 0;
        tree[0].costs += cost.costs;
        for (CallNode& node : pathOf(model, cost, direction)) {
            const auto [entry, isNew] =
                known.try_emplace({parent, node.kind, node.name, node.place}, tree.size());
            if (isNew) {
                node.parent = parent;
                tree[parent].children.push_back(entry->second);
                tree.push_back(std::move(node));
            }
            parent = entry->second;
            tree[parent].costs += cost.costs;
        }
    }
    return tree;
}

} // namespace clscope::query
