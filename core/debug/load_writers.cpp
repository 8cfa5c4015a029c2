// Finds the store that a work-item's load saw.

#include "core/debug/stores.h"
#include "core/debug/writers.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace clscope::debug {
namespace {

constexpr std::size_t mostTriedItems = 8;

/// What a load read.
struct Loaded {
    Target target;
    std::uint64_t bytes = 0;
    std::string_view value; ///< Empty if memory holds it in another form.
};

Loaded loadedBy(const Trace& trace, const Use& load) {
    const Point& point = trace.pointOf(load.record);
    const Record& record = trace[load.record];
    if (point.kind == Point::Kind::Copy) {
        const AsyncCopy copy(trace, load.record);
        const std::uint64_t element = load.part.offset / copy.targetStride;
        return {{copy.source,
                 copy.sourceOffset + element * copy.sourceStride + load.part.offset % copy.targetStride},
                load.part.count};
    }
    if (point.isConverted || point.valueBytes == 0)
        return {{record.object, static_cast<std::uint64_t>(record.offset)}, point.bytes};
    return {{record.object, record.offset + load.part.offset},
            load.part.count,
            trace.valueOf(load.record).substr(load.part.offset, load.part.count)};
}

/// The pixel that a read of an image is nearest to, counted through the image.
std::uint64_t nearestPixelOf(const Trace& trace, std::size_t record,
                             const std::vector<std::uint64_t>& extent) {
    const bool isNormalized = twin::Extent::isNormalized.in(trace[record].offset) != 0;
    std::uint64_t pixel = 0;
    for (std::size_t axis = extent.size(); axis-- > 0;) {
        const auto size = static_cast<double>(extent[axis]);
        const double at = trace.coordinatesOf(record)[axis] * (isNormalized ? size : 1);
        pixel = pixel * extent[axis] + (at > 0 ? static_cast<std::uint64_t>(std::min(at, size - 1)) : 0);
    }
    return pixel;
}

/// Looks for the store among those of the load's own launch.
class StoreSearch {
public:
    StoreSearch(Replay& replay, const Trace& trace, std::size_t load, const Loaded& loaded)
        : m_replay(replay), m_trace(trace), m_load(trace[load]), m_loaded(loaded) {
        for (std::size_t record = trace.startOf(trace.has(m_load.step) ? m_load.step : trace.firstStep());
             record < load; ++record)
            m_earlierPoints.push_back(trace[record].point);
    }

    /// The last that comes before the load in its own work-item, or by a barrier.
    std::optional<FoundStore> lastOrdered() const {
        std::optional<FoundStore> last;
        const auto order = [this](const FoundStore& store) {
            return std::tuple(store.record().barriers, fits(store), store.trace->item() == m_trace.item(),
                              store.record().step);
        };
        for (const FoundStore& store : m_stores)
            if (isOrdered(store) &&
                (!last || order(store) >= order(*last) || isLaterOfSameItem(store, *last)) &&
                !(last && isLaterOfSameItem(*last, store)))
                last = store;
        return last;
    }

    /// One of another work-item, between the same barriers, that stored what was loaded.
    std::optional<FoundStore> unordered() const {
        std::optional<FoundStore> nearest;
        const auto distance = [this](const FoundStore& store) {
            return std::abs(std::int64_t{store.record().step} - m_load.step);
        };
        for (const FoundStore& store : m_stores)
            if (!isOrdered(store) && store.trace->item() != m_trace.item() &&
                store.record().barriers <= m_load.barriers && fits(store) &&
                (!nearest || distance(store) < distance(*nearest)))
                nearest = store;
        return nearest;
    }

    bool fits(const FoundStore& store) const {
        return m_loaded.value.empty() || store.hasValue(m_loaded.value);
    }

    void addStoresOf(const std::vector<SharedTrace>& traces, const Target& target) {
        std::ranges::move(storesIn(traces, target), std::back_inserter(m_stores));
    }

    void addStoresOfGroup(const Target& target) {
        using twin::Clock;
        if (m_replay.twin().behaviour.needsGroup)
            addStoresOf(m_replay.storesOf(m_trace.item(), Replay::Who::Group, target,
                                          Clock::barriers.holding(m_load.barriers + 1)),
                        target);
        // Of very many stores only the last is kept, so the work-item's own must end at the load.
        addStoresOf(m_trace.firstStep() == 0 ? std::vector{m_replay.trace(m_trace.item(), m_load.step)}
                                             : m_replay.storesOf(m_trace.item(), Replay::Who::Item, target,
                                                                 Clock::barriers.holding(m_load.barriers) |
                                                                     Clock::steps.holding(m_load.step + 1)),
                    target);
    }

private:
    static bool isLaterOfSameItem(const FoundStore& one, const FoundStore& other) {
        return one.trace->item() == other.trace->item() && one.record().step > other.record().step;
    }

    bool isOrdered(const FoundStore& store) const {
        const Record& made = store.record();
        if (store.trace->item() != m_trace.item())
            return made.barriers < m_load.barriers;
        return made.step < m_load.step ||
               (made.step == m_load.step && std::ranges::count(m_earlierPoints, made.point) > 0);
    }

    Replay& m_replay;
    const Trace& m_trace;
    const Record& m_load;
    const Loaded& m_loaded;
    std::vector<std::uint32_t> m_earlierPoints; ///< Of the load's step.
    std::vector<FoundStore> m_stores;
};

Writer racingWriterOf(Replay& replay, const FoundStore& store, const Loaded& loaded) {
    Writer writer = writerOf(replay, store, loaded.bytes);
    if (writer.kind == Writer::Kind::WorkItem && !store.trace->pointOf(store.index).isAtomic)
        writer.note = "No barrier puts that store before the load, so another run may read something else.";
    return writer;
}

Writer writerInLocalMemory(Replay& replay, const Trace& trace, const Use& load, const Loaded& loaded) {
    StoreSearch search(replay, trace, load.record, loaded);
    const std::vector<SharedTrace> all = replay.localStoresOf(trace.item());
    if (std::ranges::any_of(all, &Trace::isCut))
        search.addStoresOfGroup(loaded.target);
    else
        search.addStoresOf(all, loaded.target);
    const std::optional<FoundStore> ordered = search.lastOrdered();
    if (ordered && search.fits(*ordered))
        return writerOf(replay, *ordered, loaded.bytes);
    if (const std::optional<FoundStore> racing = search.unordered())
        return racingWriterOf(replay, *racing, loaded);
    return ordered
               ? Writer{.note = "Other work-items change it at the same time, in another order in each run."}
               : Writer{.kind = Writer::Kind::Nothing};
}

/// None if the load saw what the memory held before the launch.
std::optional<Writer> writerInSameLaunch(Replay& replay, const Trace& trace, const Use& load,
                                         const Loaded& loaded, std::size_t memory, std::uint64_t offset) {
    const std::vector<Target> targets = targetsOf(replay, memory, offset);
    StoreSearch search(replay, trace, load.record, loaded);
    for (const Target& target : targets)
        search.addStoresOfGroup(target);
    const std::optional<FoundStore> ordered = search.lastOrdered();
    if (ordered && search.fits(*ordered))
        return writerOf(replay, *ordered, loaded.bytes);
    const std::string& before = replay.launch().memories[memory].before;
    if (targets.empty() || (!ordered && before.compare(offset, loaded.value.size(), loaded.value) == 0))
        return std::nullopt;
    if (const std::optional<FoundStore> racing = search.unordered())
        return racingWriterOf(replay, *racing, loaded);

    Writer unknown{
        .note =
            "Other work-items of this launch had changed it, in an order that may differ from run to run."};
    for (const Target& target : trace.pointOf(load.record).isAtomic ? std::vector<Target>() : targets)
        for (const Writers writers = replay.writersOf(target);
             const Triple& item : writers.last | std::views::take(mostTriedItems))
            if (const std::optional<FoundStore> store =
                    item == trace.item() ? std::nullopt : lastStoreOf(replay, item, target);
                store && search.fits(*store))
                return racingWriterOf(replay, *store, loaded);
    if (ordered && !trace.pointOf(load.record).isAtomic && replay.doubt().empty() &&
        ordered->hasValue(loaded.value.substr(0, 1))) {
        Writer writer = writerOf(replay, *ordered, loaded.bytes);
        writer.note = "A later store changed a part of it.";
        return writer;
    }
    return unknown;
}

} // namespace

Value loadedValueOf(const Trace& trace, const Use& load) {
    if (trace.pointOf(load.record).kind != Point::Kind::Copy)
        return valueOf(trace, load.record, load.part);
    const Loaded loaded = loadedBy(trace, load);
    const auto object = static_cast<std::uint32_t>(loaded.target.object);
    return {.name = trace.twin().objects[object].name +
                    partOf(layoutOfObject(trace, object), static_cast<std::int64_t>(loaded.target.offset),
                           loaded.bytes)
                        .suffix,
            .form = Value::Form::Text,
            .text = "copied"};
}

Writer writerOf(Debugger& debugger, model::CommandId launch, const Trace& trace, const Use& load) {
    if (trace[load.record].isFault)
        return {.kind = Writer::Kind::Nothing, .note = "It lies out of bounds. The replay reads zero there."};
    Loaded loaded = loadedBy(trace, load);
    const twin::Object& object = trace.twin().objects[loaded.target.object];
    const std::shared_ptr<Replay> replay = debugger.replayOf(launch);
    if (object.kind == twin::Object::Kind::Unknown)
        return {.note = "Its address lies in none of the kernel's arguments and variables."};
    if (object.space == twin::Space::Local)
        return writerInLocalMemory(*replay, trace, load, loaded);
    if (object.kind != twin::Object::Kind::Argument)
        return object.space == twin::Space::Constant
                   ? Writer{.kind = Writer::Kind::Source}
                   : Writer{.note = "It is a variable of the program, and the session does not hold those."};

    const KeptLaunch::Argument& argument =
        replay->launch().arguments.at(loaded.target.object - twin::firstParameterObject);
    const KeptLaunch::Memory& memory = replay->launch().memories.at(argument.memory.value());
    std::uint64_t offset = argument.offset + loaded.target.offset;
    if (const std::vector<std::uint64_t>& extent = memory.creation.extent; !extent.empty()) {
        loaded.bytes = memory.creation.bytes / data::productOf(extent);
        offset = nearestPixelOf(trace, load.record, extent) * loaded.bytes;
    }
    if (offset >= memory.before.size())
        return {.kind = Writer::Kind::Nothing, .note = "It lies out of bounds."};
    if (std::optional<Writer> writer =
            writerInSameLaunch(*replay, trace, load, loaded, *argument.memory, offset))
        return *writer;
    return writerOf(debugger,
                    cellInMemoryOf(debugger.model(), replay->launch(), argument, {offset, loaded.bytes}));
}

} // namespace clscope::debug
