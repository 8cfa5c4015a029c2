#include "core/debug/stores.h"
#include "core/model/details.h"

#include <algorithm>

namespace clscope::debug {

bool FoundStore::hasValue(std::string_view bytes) const {
    const Point& point = trace->pointOf(index);
    const std::string_view value = trace->valueOf(index);
    if (point.isConverted || point.kind == Point::Kind::Copy || place >= value.size())
        return true;
    for (std::uint64_t at = 0; at < bytes.size() && place + at < value.size(); ++at)
        if (point.reaches(place + at) && value[place + at] != bytes[at])
            return false;
    return true;
}

std::vector<Target> targetsOf(Replay& replay, std::size_t memory, std::uint64_t offset) {
    const KeptLaunch& launch = replay.launch();
    const lab::protocol::Create& creation = launch.memories[memory].creation;
    std::vector<Target> targets;
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
        const KeptLaunch::Argument& argument = launch.arguments[index];
        if (argument.memory != memory || offset - argument.offset >= argument.bytes ||
            !replay.twin().uses[index].writes)
            continue;
        Target& target = targets.emplace_back(twin::firstParameterObject + index, offset - argument.offset);
        if (creation.extent.empty())
            continue;
        const Grid pixels{.global = {creation.extent[0], creation.extent[1], creation.extent[2]}};
        const Triple pixel = pixels.itemAt(offset / (creation.bytes / pixels.items()));
        target.offset = 0;
        for (std::size_t axis = 0; axis < pixel.size(); ++axis)
            target.offset |= twin::pixelBits[axis].holding(pixel[axis]);
    }
    return targets;
}

Cell cellInMemoryOf(const model::Model& model, const KeptLaunch& launch, const KeptLaunch::Argument& argument,
                    Bytes bytes) {
    const KeptLaunch::Memory& memory = launch.memories.at(argument.memory.value());
    const std::uint64_t start =
        memory.creation.extent.empty() ? placementOf(model, argument.object).offset - memory.offset : 0;
    return {argument.object, {bytes.offset - start, bytes.count}, {launch.command, false}};
}

std::vector<FoundStore> storesIn(const std::vector<SharedTrace>& traces, const Target& target) {
    std::vector<FoundStore> stores;
    for (const SharedTrace& trace : traces)
        for (std::size_t index = trace->firstRecord(); index < trace->records().size(); ++index)
            if (const std::optional<std::uint64_t> place = placeInStore(*trace, index, target))
                stores.push_back({trace, index, *place});
    return stores;
}

std::optional<FoundStore> lastStoreOf(Replay& replay, const Triple& item, const Target& target) {
    const SharedTrace start = replay.trace(item, 0);
    const std::vector<FoundStore> stores =
        storesIn(start->isCut() ? replay.storesOf(item, Replay::Who::Item, target, twin::Orders::never)
                                : std::vector{start},
                 target);
    return stores.empty() ? std::nullopt : std::optional(stores.back());
}

Writer writerOf(Replay& replay, const FoundStore& store, std::uint64_t bytes) {
    const Record& wanted = store.record();
    const SharedTrace trace = replay.trace(store.trace->item(), wanted.step);
    for (std::size_t end = trace->has(wanted.step) ? trace->endOf(wanted.step) : 0;
         end > trace->firstRecord() && (*trace)[end - 1].step == wanted.step; --end) {
        const std::size_t record = end - 1;
        if ((*trace)[record].point != wanted.point)
            continue;
        const Point& point = trace->pointOf(record);
        const Bytes reach = trace->reachOf(record);
        const Bytes part =
            point.isConverted
                ? reach
                : Bytes{store.place,
                        point.kind == Point::Kind::Copy ? bytes : std::min(bytes, reach.end() - store.place)};
        return {.kind = Writer::Kind::WorkItem,
                .launch = replay.launch().command,
                .trace = trace,
                .store = {record, part},
                .verdict = trace->verdict()};
    }
    return {.note = "Its writer goes another way in each run.", .verdict = Verdict::Differs};
}

} // namespace clscope::debug
