// Goes back through a session to the command that wrote a cell. load_writers.cpp starts from a work-item's
// load.

#include "core/debug/writers.h"

#include "core/api/names.h"
#include "core/base/words.h"
#include "core/debug/stores.h"
#include "core/model/accesses.h"
#include "core/model/describe.h"
#include "core/model/details.h"
#include "core/model/held_bytes.h"
#include "core/model/launch_numbers.h"
#include "core/model/object_names.h"
#include "core/model/program_facts.h"
#include "core/model/skips.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

namespace clscope::debug {
namespace {

using model::CommandId;
using model::Model;

/// Further launches are passed over if they left the value as it was.
constexpr int mostFruitlessReplays = 16;
constexpr std::size_t mostTriedWriters = 8;

/// The place of one of a region's bytes in its root, and the reverse.
std::uint64_t byteOf(const api::Region& region, std::uint64_t packed) {
    return region.startOfRun(packed / region.width) + packed % region.width;
}

std::optional<std::uint64_t> packedPlaceOf(const api::Region& region, std::uint64_t byte) {
    if (byte < region.offset || region.width == 0)
        return std::nullopt;
    byte -= region.offset;
    const std::uint64_t slice = region.slices > 1 && region.slicePitch > 0 ? byte / region.slicePitch : 0;
    byte -= slice * region.slicePitch;
    const std::uint64_t row = region.rows > 1 && region.rowPitch > 0 ? byte / region.rowPitch : 0;
    byte -= row * region.rowPitch;
    return slice < region.slices && row < region.rows && byte < region.width
               ? std::optional((slice * region.rows + row) * region.width + byte)
               : std::nullopt;
}

Layout layoutOfElement(const model::ValueType& type) {
    Layout layout{{type.name(), type.bytes()}};
    for (const data::StructType::Field& field : type.layout.fields)
        layout.type.members.push_back({field.name, field.type.name(), field.offset, field.count});
    return layout;
}

std::string shortNameOf(const Model& model, model::ObjectId object) {
    const auto given = model.objectNames.find(object);
    const std::string name(given != model.objectNames.end() ? given->second : programsNameFor(model, object));
    return name.empty() ? fmt::format("{} {} ", api::kindName(model[object].kind), model[object].number)
                        : name;
}

model::Interpretation interpretationIn(const Subject& subject, model::ObjectId object, model::Moment moment) {
    model::Interpretation shown = interpretationOf(*subject.model, object, moment);
    if (const auto own = subject.shapes.find(shortNameOf(*subject.model, object));
        own != subject.shapes.end() && data::productOf(own->second) == data::productOf(shown.shape))
        shown.shape = own->second;
    return shown;
}

bool mayWriteThrough(const Model& model, CommandId launch, int argument) {
    const twin::Facts* facts = recordedFactsOf(model, model[model[launch].launch].kernelObject);
    const twin::KernelFacts* kernel = facts ? facts->kernel(nameOf(model, launch)) : nullptr;
    return !kernel || static_cast<std::size_t>(argument) >= kernel->parameters.size() ||
           kernel->parameters[argument].mayWrite;
}

/// From before the first of these commands to after the last.
bool leavesUnchanged(const Model& model, CommandId first, CommandId last, const Cell& cell) {
    const auto held = [&](bool isAfter) {
        return heldBytesAt(model, cell.object, {isAfter ? last : first, isAfter})
            .bytes.substr(cell.bytes.offset, cell.bytes.count);
    };
    try {
        return held(false) == held(true);
    } catch (const Error&) {
        return false;
    }
}

Writer writerOfTransfer(const Model& model, CommandId command, const Cell& cell, std::uint64_t packed) {
    Writer writer{.kind = Writer::Kind::Host, .call = model[command].call};
    for (const model::MemoryAccess& source : accessesOf(model, command)) {
        if (source.access != api::Access::Read || packed >= source.region.bytes())
            continue;
        if (const auto place = packedPlaceOf(regionOf(model, source.object), byteOf(source.region, packed))) {
            writer.kind = Writer::Kind::Copy;
            writer.source = {source.object, {*place, cell.bytes.count}, {command, false}};
        }
    }
    return writer;
}

} // namespace

Value valueOf(const std::string& name, const model::Interpretation& shown, std::string_view memory,
              Bytes bytes) {
    const std::uint64_t each = shown.type.bytes(), start = bytes.offset / each * each;
    const Part part =
        partOf(layoutOfElement(shown.type), static_cast<std::int64_t>(bytes.offset - start), bytes.count);
    const std::string place = shown.placeOf(start);
    return valueOf(name + place.substr(0, place.find(']') + 1) + part.suffix, part.layout, memory, {},
                   start + part.offset);
}

Value valueOf(const Subject& subject, const Cell& cell) {
    const std::string name = shortNameOf(*subject.model, cell.object);
    const model::Interpretation shown = interpretationIn(subject, cell.object, cell.moment);
    try {
        return valueOf(name, shown, heldBytesAt(*subject.model, cell.object, cell.moment).bytes, cell.bytes);
    } catch (const Error&) {
        return {.name = valueOf(name, shown, {}, cell.bytes).name, .text = "not kept"};
    }
}

std::vector<std::uint64_t> indicesIn(const std::string& text) {
    std::vector<std::uint64_t> indices;
    for (const std::string& index : split(text))
        if (const std::optional<std::uint64_t> number = parseCount(index))
            indices.push_back(*number);
    if (indices.empty() || indices.size() != split(text).size())
        throw Error(excerpt(text) + " is no element; write its indices as I, I,J or I,J,K");
    return indices;
}

Cell cellOf(const Subject& subject, model::ObjectId object, model::Moment moment,
            const std::vector<std::uint64_t>& indices, std::string_view field) {
    const model::Interpretation shown = interpretationIn(subject, object, moment);
    const std::uint64_t width = shown.type.isStruct() ? 1 : shown.type.element.width;
    const bool hasComponent = width > 1 && indices.size() == shown.shape.size() + 1;
    data::Shape shape = indices.size() == 1 ? data::Shape{data::productOf(shown.shape)} : shown.shape;
    if (hasComponent)
        shape.push_back(width);
    if (indices.size() != shape.size() || !std::ranges::equal(indices, shape, std::less()))
        throw Error(fmt::format("{} has no element [{}]: it is {}[{}]", nameOf(*subject.model, object),
                                fmt::join(indices, ", "), shown.type.name(),
                                data::formatShape(shown.shape, ", ")));
    std::uint64_t element = 0;
    for (std::size_t axis = 0; axis + (hasComponent ? 1 : 0) < indices.size(); ++axis)
        element = element * shape[axis] + indices[axis];
    Part part{.layout = layoutOfElement(shown.type)};
    if (hasComponent || !field.empty())
        part =
            partNamed(part.layout, hasComponent ? fmt::format("s{:x}", indices.back()) : std::string(field));
    return {object, {element * shown.type.bytes() + part.offset, part.layout.bytes()}, moment};
}

namespace {

std::optional<Writer> writerOfFirstByte(Replay& replay, std::size_t memory, Bytes bytes) {
    std::optional<Writer> best;
    for (const Target& target : targetsOf(replay, memory, bytes.offset)) {
        const Writers writers = replay.writersOf(target);
        // Of several, the last is one that stored what the launch left.
        const std::string_view left =
            writers.last.size() < 2 ? std::string_view()
            : writers.verdict == Verdict::Identical && replay.kind() == Replay::Kind::AsRecorded
                ? replay.launch().memories[memory].after
                : replay.outputs()[memory];
        std::optional<FoundStore> store;
        for (const Triple& item : writers.last | std::views::reverse | std::views::take(mostTriedWriters)) {
            const std::optional<FoundStore> own = lastStoreOf(replay, item, target);
            const bool isLast = own && !left.empty() && own->hasValue(left.substr(bytes.offset, bytes.count));
            if (own && (!store || isLast))
                store = own;
            if (isLast)
                break;
        }
        if (!store || (best && (*best->trace)[best->store.record].barriers > store->record().barriers))
            continue;
        best = writerOf(replay, *store, bytes.count);
        best->verdict = std::max(writers.verdict, best->verdict);
        // The work-items of a group make an asynchronous copy together.
        if (writers.last.size() < 2 || store->trace->pointOf(store->index).kind == Point::Kind::Copy)
            continue;
        const bool isAtomic = store->trace->pointOf(store->index).isAtomic;
        if (!isAtomic)
            replay.noteRace();
        best->otherCount = writers.count - 1;
        std::ranges::remove_copy(writers.last, std::back_inserter(best->others), store->trace->item());
        best->note = fmt::format(
            fmt::runtime(isAtomic ? "It is also changed by {}, in an order that may differ from run to run."
                                  : "It is also written by {}, and nothing orders those writes."),
            counted(best->otherCount, "other work-item"));
    }
    return best;
}

} // namespace

std::optional<Writer> writerIn(Replay& replay, std::size_t memory, Bytes bytes) {
    std::optional<Writer> first = writerOfFirstByte(replay, memory, bytes);
    if (!first || !first->trace || first->otherCount > 0 || first->verdict != Verdict::Identical)
        return first;
    const Point& point = first->trace->pointOf(first->store.record);
    if (point.isConverted || point.kind == Point::Kind::Copy)
        return first;
    const std::string& left = replay.kind() == Replay::Kind::AsRecorded
                                  ? replay.launch().memories[memory].after
                                  : replay.outputs()[memory];
    const Bytes part = first->store.part;
    const std::string_view stored =
        first->trace->valueOf(first->store.record).substr(part.offset, part.count);
    for (std::uint64_t at = 1; at < stored.size() && bytes.offset + at < left.size(); ++at) {
        if (stored[at] == left[bytes.offset + at] || !point.reaches(part.offset + at))
            continue;
        std::optional<Writer> later =
            writerOfFirstByte(replay, memory, {bytes.offset + at, bytes.count - at});
        // Padding differs with no other store.
        if (!later || !later->trace ||
            (later->trace->item() == first->trace->item() &&
             (*later->trace)[later->store.record].step == (*first->trace)[first->store.record].step))
            break;
        later->note = trimmed(fmt::format("That changed only a part of it. Its start is from line {}. {}",
                                          first->trace->lineOf(first->store.record).number, later->note));
        return later;
    }
    if (part.count < bytes.count)
        first->note = trimmed("That wrote only its first part. " + first->note);
    return first;
}

std::optional<Cell> unchangedCellOf(const Model& model, const KeptLaunch& launch, const Writer& writer) {
    const Record& store = (*writer.trace)[writer.store.record];
    const std::size_t index = store.object - twin::firstParameterObject;
    if (!launch.hasOutput || index >= launch.arguments.size() || !launch.arguments[index].memory ||
        writer.trace->pointOf(writer.store.record).isConverted)
        return std::nullopt;
    const KeptLaunch::Argument& argument = launch.arguments[index];
    const KeptLaunch::Memory& memory = launch.memories[*argument.memory];
    const Bytes bytes{argument.offset + store.offset + writer.store.part.offset, writer.store.part.count};
    if (bytes.end() > memory.before.size() ||
        memory.before.compare(bytes.offset, bytes.count, memory.after, bytes.offset, bytes.count) != 0 ||
        !isWritten(model, versionBefore(model, launch.command, argument.object)))
        return std::nullopt;
    return cellInMemoryOf(model, launch, argument, bytes);
}

Cell lastChangeOf(const Model& model, Cell cell) {
    for (const model::PossibleWrite& write :
         writesUpTo(model, cell.object, cell.moment) | std::views::reverse) {
        cell.moment = {write.command, !leavesUnchanged(model, write.command, write.command, cell)};
        if (cell.moment.isAfter)
            break;
    }
    return cell;
}

Writer writerOf(Debugger& debugger, const Cell& cell) {
    const Model& model = debugger.model();
    const model::ObjectId root = placementOf(model, cell.object).root;
    const std::uint64_t byte = byteOf(regionOf(model, cell.object), cell.bytes.offset);
    const auto isCutOffFrom = [&](model::CallId call) {
        return skipsBetween(model, call, model[cell.moment.command].call);
    };
    Writer skipped{.note = "A skipped part of the run may have written it."};
    std::string doubt = model[root].reachedUnseen ? " The host can also write this memory with no call." : "";
    const auto concluded = [&](Writer writer) {
        writer.note = trimmed(writer.note + doubt);
        return writer;
    };

    int replays = 0;
    CommandId previous, map, unmap;
    for (const model::PossibleWrite& write :
         writesUpTo(model, cell.object, cell.moment) | std::views::reverse) {
        if (write.command != cell.moment.command && isCutOffFrom(model[write.command].call))
            return skipped;
        if (std::exchange(previous, write.command) == write.command || write.command == map)
            continue;
        for (const model::MemoryAccess& access : accessesOf(model, write.command)) {
            const std::optional<std::uint64_t> packed = packedPlaceOf(access.region, byte);
            if (access.root != root || !api::writes(access.access) || !packed)
                continue;
            // A mapping lets the host write all of it, and it may have written any part.
            if (const auto mapping = model.unmappings.find(write.command);
                mapping != model.unmappings.end() &&
                leavesUnchanged(model, model.mappings[mapping->second].map, write.command, cell)) {
                map = model.mappings[mapping->second].map;
                doubt += std::exchange(unmap, write.command) ? "" : " A later mapping left it as it was.";
                break;
            }
            if (!model[write.command].launch)
                return concluded(writerOfTransfer(model, write.command, cell, *packed));
            if (!mayWriteThrough(model, write.command, access.kernelArgument))
                continue;
            if (++replays > mostFruitlessReplays &&
                leavesUnchanged(model, write.command, write.command, cell)) {
                doubt += replays == mostFruitlessReplays + 1
                             ? " Some later launches, which left it as it was, may have written it too."
                             : "";
                break;
            }
            std::shared_ptr<Replay> replay;
            try {
                replay = debugger.replayOf(write.command);
            } catch (const InputsNotKept&) {
                return {.note = fmt::format("It may have been written by launch {} of '{}', whose inputs the "
                                            "session does not hold.",
                                            formatCount(launchNumberOf(model, write.command)),
                                            nameOf(model, write.command)),
                        .launch = write.command,
                        .source = Cell{cell.object, cell.bytes, {write.command, true}}};
            }
            const KeptLaunch::Argument& argument = replay->launch().arguments.at(access.kernelArgument);
            const KeptLaunch::Memory& memory = replay->launch().memories.at(argument.memory.value());
            const std::uint64_t offset = memory.creation.extent.empty() ? byte - memory.offset : *packed;
            if (std::optional<Writer> writer =
                    writerIn(*replay, *argument.memory, {offset, cell.bytes.count}))
                return concluded(std::move(*writer));
            if (replay->launch().hasOutput && replay->kind() == Replay::Kind::AsRecorded &&
                offset < memory.before.size() && memory.before[offset] != memory.after[offset])
                return {.note =
                            fmt::format("It changed in launch {} of '{}', but no work-item of the replay "
                                        "writes it. An overrun of another buffer or a race can cause that.",
                                        replay->launch().number, replay->launch().kernel),
                        .verdict = Verdict::Differs};
            break;
        }
    }
    if (isCutOffFrom(model[root].createdBy))
        return skipped;
    if (unmap && !hasInitialData(model, root))
        return {.kind = Writer::Kind::Host, .call = model[unmap].call};
    if (hasInitialData(model, root))
        return concluded({.kind = Writer::Kind::Host, .call = model[root].createdBy});
    return concluded({.kind = model[root].reachedUnseen ? Writer::Kind::Unknown : Writer::Kind::Nothing});
}

} // namespace clscope::debug
