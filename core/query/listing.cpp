#include "core/query/listing.h"

#include "core/model/accesses.h"
#include "core/model/lifetimes.h"
#include "core/query/commands.h"
#include "core/query/matcher.h"

#include <numeric>

namespace clscope::query {
using namespace model;

namespace {

/// Adds the indices in [first, last) that pass.
template <typename Keep>
Rows select(std::vector<std::uint32_t> kept, std::size_t first, std::size_t last, const std::stop_token& stop,
            Keep keep) {
    constexpr std::size_t stride = 1 << 16;
    kept.reserve(kept.size() + last - first); // Pages that stay unused cost nothing.
    for (; first < last && !stop.stop_requested(); first += stride)
        for (std::size_t index = first, end = std::min(last, first + stride); index < end; ++index)
            if (keep(index))
                kept.push_back(static_cast<std::uint32_t>(index));
    return {std::move(kept), true};
}

/// For each index below `count`, its place when they are ordered by `valueOf`. Equal values share a place.
template <typename ValueOf>
std::vector<std::uint32_t> ranks(std::size_t count, ValueOf valueOf) {
    std::vector<std::uint32_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, valueOf);
    std::vector<std::uint32_t> rank(count);
    for (std::size_t i = 1; i < count; ++i)
        rank[order[i]] = rank[order[i - 1]] + (valueOf(order[i]) != valueOf(order[i - 1]) ? 1 : 0);
    return rank;
}

std::uint32_t nameKey(const Model& model, ObjectId id) {
    constexpr std::uint32_t numberBits = 28;
    return id ? static_cast<std::uint32_t>(model[id].kind) << numberBits |
                    std::min(model[id].number, (1U << numberBits) - 1)
              : ~0U;
}

/// Sorts by a property of the call that `callOf` gives for each row.
template <typename CallOf>
void sortByCall(Rows& rows, const Model& model, SortKey key, CallOf callOf) {
    const auto by = [&](auto keyOf) {
        rows.sortBy([&](std::uint32_t index) -> std::uint32_t { return keyOf(model[callOf(index)]); });
    };
    if (key == SortKey::Name) {
        const auto rank = ranks(api::functionCount, [](std::uint32_t i) { return api::signatures[i].name; });
        by([&](const Call& call) { return rank[static_cast<std::size_t>(call.function)]; });
    } else if (key == SortKey::Site) {
        const auto rank = ranks(model.stacks.size(), [&](std::uint32_t i) {
            static const Frame nowhere;
            const Stack& stack = model[StackId(i)];
            const Frame& site = stack.site < 0 ? nowhere : stack.frames[stack.site];
            return std::tie(site.file, site.line, site.module, site.offset);
        });
        by([&](const Call& call) {
            return call.stack.index() < rank.size() ? rank[call.stack.index()] + 1 : 0;
        });
    } else if (key == SortKey::Subject) {
        by([&](const Call& call) { return nameKey(model, call.subject); });
    } else if (key == SortKey::Status) {
        by([](const Call& call) { return std::abs(call.status); });
    } else if (key == SortKey::Lane) {
        by([](const Call& call) { return call.thread.index(); });
    }
}

Rows directed(Rows rows, const Query& query) {
    if (query.descending)
        rows.reverse();
    return rows;
}

Rows sortedCalls(Rows rows, const Model& model, const Query& query) {
    if (query.key == SortKey::Duration)
        rows.sortBy(
            [&](std::uint32_t i) { return sortKeyOf(model.endOf(CallId(i)) - model[CallId(i)].start); });
    else
        sortByCall(rows, model, query.key, [](std::uint32_t i) { return CallId(i); });
    return directed(std::move(rows), query);
}

std::vector<std::uint32_t> callsInProgressAt(const Model& model, Nanoseconds time) {
    std::vector<std::uint32_t> found;
    for (const ThreadId thread : model.threads.ids())
        for (const Column<CallId>& lane : model[thread].lanes) {
            const std::size_t after = lane.partitionPoint([&](CallId id) { return model[id].start < time; });
            if (after > 0 && model.endOf(lane[after - 1]) >= time)
                found.push_back(lane[after - 1].index());
        }
    std::ranges::sort(found);
    return found;
}

template <typename Keep>
Rows listCommands(const Model& model, const Query& query, const std::stop_token& stop, Keep keep) {
    const auto [first, last] = commandsWithin(model, query.range);
    const Matcher matches(model, query.filter);
    Rows rows = select({}, first, last, stop,
                       [&](std::size_t i) { return keep(CommandId(i)) && matches(CommandId(i)); });
    if (stop.stop_requested())
        return rows;

    const auto by = [&](auto valueOf) {
        rows.sortBy([&](std::uint32_t i) { return sortKeyOf(valueOf(CommandId(i), model[CommandId(i)])); });
    };
    if (query.key == SortKey::Duration)
        by([](CommandId, const Command& c) { return c.hasTimes() ? c.duration.ns() : 0; });
    else if (query.key == SortKey::Waited)
        by([](CommandId, const Command& c) { return c.measured() ? c.sinceQueued.ns() : 0; });
    else if (query.key == SortKey::Lane)
        by([](CommandId, const Command& c) { return c.queue.index(); });
    else if (query.key == SortKey::Bandwidth)
        by([&](CommandId id, const Command&) { return static_cast<std::uint64_t>(bandwidthOf(model, id)); });
    else if (query.key == SortKey::Size)
        by([&](CommandId id, const Command& c) {
            return c.launch ? model[c.launch].workItems : transferBytes(model, id);
        });
    else
        sortByCall(rows, model, query.key, [&](std::uint32_t i) { return model[CommandId(i)].call; });
    return directed(std::move(rows), query);
}

} // namespace

Rows listCalls(const Model& model, const Query& query, const std::stop_token& stop) {
    const std::size_t first =
        model.calls.partitionPoint([&](const Call& c) { return c.start < query.range.from; });
    const std::size_t last =
        model.calls.partitionPoint([&](const Call& c) { return c.start <= query.range.to; });
    std::vector<std::uint32_t> earlier = callsInProgressAt(model, query.range.from);
    Rows rows(first, last - first);
    if (!query.filter.empty() || !earlier.empty()) {
        const Matcher matches(model, query.filter);
        std::erase_if(earlier, [&](std::uint32_t i) { return !matches(CallId(i)); });
        rows =
            select(std::move(earlier), first, last, stop, [&](std::size_t i) { return matches(CallId(i)); });
    }
    return stop.stop_requested() ? Rows() : sortedCalls(std::move(rows), model, query);
}

Rows listFailures(const Model& model, const Query& query, std::optional<ErrorCount> group) {
    const Matcher matches(model, query.filter);
    std::vector<std::uint32_t> failed;
    const auto add = [&](CallId call, int code) {
        if ((!group || (group->code == code && group->function == model[call].function)) &&
            query.range.contains(model[call].start) && matches(call))
            failed.push_back(call.index());
    };
    for (const CallId call : model.failedCalls)
        add(call, model[call].status);
    for (const CommandId command : model.failedCommands)
        add(model[command].call, model[command].status);
    std::ranges::sort(failed);
    return sortedCalls({std::move(failed), true}, model, query);
}

Rows listObjects(const Model& model, const Query& query, ObjectChoice choice, const std::stop_token& stop) {
    const Matcher matches(model, query.filter);
    const std::array wanted{false, choice.held, choice.lingering, choice.destroyed};
    Rows rows = select({}, 0, model.objects.size(), stop, [&](std::size_t i) {
        const Object& object = model[ObjectId(i)];
        // Platforms and root devices are not the program's to release, so they would pass for leaks.
        return (choice.kind ? object.kind == choice.kind : object.origin != model::Origin::Root) &&
               wanted[static_cast<std::size_t>(object.state())] && object.destroyedAt >= query.range.from &&
               (query.range.to == never || model[object.createdBy].start <= query.range.to) &&
               (!choice.aliveAt || isAliveAt(model, ObjectId(i), *choice.aliveAt)) && matches(ObjectId(i));
    });
    if (stop.stop_requested())
        return rows;

    const auto by = [&](auto keyOf) {
        rows.sortBy([&](std::uint32_t i) -> std::uint32_t { return keyOf(ObjectId(i), model[ObjectId(i)]); });
    };
    if (query.key == SortKey::Name)
        by([&](ObjectId id, const Object&) { return nameKey(model, id); });
    else if (query.key == SortKey::Subject)
        by([](ObjectId, const Object& object) { return object.context.index(); });
    else if (query.key == SortKey::Status)
        by([](ObjectId, const Object& object) { return static_cast<std::uint32_t>(object.state()); });
    else if (query.key == SortKey::References)
        by([](ObjectId, const Object& object) { return std::max(object.references, 0); });
    else if (query.key == SortKey::Size)
        by([](ObjectId, const Object& object) { return sortKeyOf(object.size); });
    else if (query.key == SortKey::Duration)
        by([&](ObjectId id, const Object&) { return sortKeyOf(lifetimeOf(model, id)); });
    else
        sortByCall(rows, model, query.key, [&](std::uint32_t i) { return model[ObjectId(i)].createdBy; });
    return directed(std::move(rows), query);
}

Rows listLaunches(const Model& model, const Query& query, const std::stop_token& stop) {
    return listCommands(model, query, stop,
                        [&](CommandId id) { return model[id].kind == api::CommandKind::Kernel; });
}

Rows listTransfers(const Model& model, const Query& query, const CommandFilter& keep,
                   const std::stop_token& stop) {
    using enum api::CommandKind;
    return listCommands(model, query, stop, [&](CommandId id) {
        return model[id].kind >= Read && model[id].kind <= Unmap && (!keep || keep(id));
    });
}

double bandwidthOf(const Model& model, CommandId transfer) {
    const Command& command = model[transfer];
    return command.measured() && command.duration.ns() > 0
               ? 1e9 * static_cast<double>(transferBytes(model, transfer)) /
                     static_cast<double>(command.duration.ns())
               : 0;
}

Nanoseconds lifetimeOf(const Model& model, ObjectId object) {
    return std::max<Nanoseconds>(0,
                                 std::min(model[object].destroyedAt, model.end) - createdAt(model, object));
}

} // namespace clscope::query
