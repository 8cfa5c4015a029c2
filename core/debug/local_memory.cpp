#include "core/debug/local_memory.h"

#include <algorithm>
#include <ranges>

namespace clscope::debug {
namespace {

/// The group's stores that the work-item is sure to see after a step, in order.
std::vector<FoundStore> storesSeenAt(Replay& replay, const Position& position) {
    const std::uint32_t barriers =
        position.trace->has(position.step + 1)
            ? (*position.trace)[position.trace->startOf(position.step + 1)].barriers
            : (*position.trace)[position.trace->endOf(position.step) - 1].barriers;
    std::vector<FoundStore> stores;
    for (const SharedTrace& trace : replay.localStoresOf(position.trace->item())) {
        const bool isOwn = trace->item() == position.trace->item();
        const std::size_t count = trace->records().size();
        const auto isSeen = [&](const Record& record) {
            return isOwn ? record.step <= position.step : record.barriers < barriers;
        };
        if (trace->isCut() && count > 1 && isSeen((*trace)[count - 2]))
            throw Error(
                "by this step the group has stored to local memory too often for all of it to be shown");
        for (std::size_t index = 0; index < count && isSeen((*trace)[index]); ++index)
            if (const Point::Kind kind = trace->pointOf(index).kind;
                (kind == Point::Kind::Write || kind == Point::Kind::Copy) &&
                (*trace)[index].variable == noIndex && !(*trace)[index].isFault)
                stores.push_back({trace, index});
    }
    std::ranges::stable_sort(stores, {}, [](const FoundStore& store) { return store.record().barriers; });
    return stores;
}

void apply(const KeptLaunch& launch, const FoundStore& store, LocalObject& local) {
    const Point& point = store.trace->pointOf(store.index);
    const auto put = [&](std::uint64_t at, std::string_view value, std::uint64_t byte) {
        if (at >= local.bytes.size())
            return;
        local.isSet[at] = static_cast<char>(byte < value.size());
        local.bytes[at] = byte < value.size() ? value[byte] : '\0';
    };
    const std::uint64_t start = store.record().offset;
    if (point.kind == Point::Kind::Write) {
        for (std::uint64_t byte = 0; byte < point.bytes; ++byte)
            if (point.reaches(byte))
                put(start + byte, point.isConverted ? "" : store.trace->valueOf(store.index), byte);
        return;
    }
    const AsyncCopy copy(*store.trace, store.index);
    std::string_view source;
    if (const std::size_t index = copy.source - twin::firstParameterObject;
        index < launch.arguments.size() && !store.trace->twin().uses[index].writes)
        if (const KeptLaunch::Argument& argument = launch.arguments[index]; argument.memory)
            source = std::string_view(launch.memories[*argument.memory].before)
                         .substr(argument.offset, argument.bytes);
    for (std::uint64_t byte = 0; byte < std::min(copy.count * point.bytes, local.bytes.size()); ++byte)
        put(start + byte, source,
            copy.sourceOffset + byte / point.bytes * copy.sourceStride + byte % point.bytes);
}

} // namespace

std::vector<LocalObject> localMemoryAt(Replay& replay, const Position& position) {
    const twin::Twin& twin = position.trace->twin();
    std::vector<LocalObject> locals;
    for (std::uint32_t object = 0; object < twin.objects.size(); ++object) {
        const twin::Object& described = twin.objects[object];
        if (described.space != twin::Space::Local || described.kind == twin::Object::Kind::Member ||
            described.element.bytes == 0)
            continue;
        Layout layout = layoutOfObject(*position.trace, object);
        if (described.kind == twin::Object::Kind::Argument)
            layout.extents = {replay.launch().arguments.at(object - twin::firstParameterObject).bytes /
                              described.element.bytes};
        const std::string zeros(layout.bytes(), '\0');
        locals.push_back({object, described.name, layout, zeros, zeros});
    }
    for (const FoundStore& store :
         locals.empty() ? std::vector<FoundStore>() : storesSeenAt(replay, position)) {
        // Each work-item of the group has a record of the same copy.
        if (store.trace->pointOf(store.index).kind == Point::Kind::Copy &&
            store.trace->item() != position.trace->item())
            continue;
        if (const auto local = std::ranges::find(locals, store.record().object, &LocalObject::object);
            local != locals.end())
            apply(replay.launch(), store, *local);
    }
    return locals;
}

Writer writerAt(Replay& replay, const Position& position, std::uint32_t object, Bytes bytes) {
    std::vector<FoundStore> stores = storesSeenAt(replay, position);
    for (FoundStore& store : stores | std::views::reverse) {
        if (const std::optional<std::uint64_t> place =
                placeInStore(*store.trace, store.index, {object, bytes.offset})) {
            store.place = *place;
            return writerOf(replay, store, bytes.count);
        }
    }
    return {.kind = Writer::Kind::Nothing};
}

} // namespace clscope::debug
