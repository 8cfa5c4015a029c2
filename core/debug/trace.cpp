#include "core/debug/trace.h"

#include "core/data/scalars.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>

namespace clscope::debug {

using twin::Event;

std::int64_t offsetIn(std::uint64_t head) {
    constexpr unsigned unused = 64 - Event::offset.count;
    return static_cast<std::int64_t>(Event::offset.in(head) << unused) >> unused;
}

Trace::Trace(std::shared_ptr<const twin::Twin> twin, const Triple& item, const Log& log, Verdict verdict)
    : m_twin(std::move(twin)), m_item(item), m_verdict(verdict) {
    constexpr std::size_t summaryWords = sizeof(twin::ColumnSummary) / sizeof(std::uint64_t);
    twin::ColumnSummary summary;
    if (log.column.size() < summaryWords)
        return;
    std::memcpy(static_cast<void*>(&summary), log.column.data(), sizeof summary);
    m_stuckSite = summary.stuckSite;
    m_steps = m_stuckSite != 0 ? summary.stuckStep : summary.steps;
    m_isCut = summary.end == twin::ColumnSummary::overflowed;

    addPast(log.past);
    m_firstRecord = m_records.size();
    const std::uint64_t end = std::min({summary.end, log.room, log.column.size()});
    for (std::size_t at = summaryWords, words = 1; at < end && words > 0; at += words)
        words = add(log.column.subspan(at));
    if (m_isCut && log.last != 0 && log.last < log.column.size())
        add(log.column.subspan(log.last));
    // The last step of a full window may lack records.
    const std::uint64_t endStep = m_isCut && log.last == 0 && !m_records.empty()
                                      ? std::min<std::uint64_t>(m_records.back().step, m_steps)
                                      : m_steps;
    while (m_records.size() > m_firstRecord && m_records.back().step >= endStep)
        m_records.pop_back();

    for (std::size_t index = m_firstRecord; index < m_records.size(); ++index) {
        if (m_stepStarts.empty())
            m_firstStep = m_records[index].step;
        if (pointOf(index).beginsStep() && m_records[index].step == this->endStep())
            m_stepStarts.push_back(index);
    }
    findVariables();
}

std::size_t Trace::add(std::span<const std::uint64_t> words) {
    const std::uint64_t point = words.size() < Point::headWords ? noIndex : Event::place.in(words[0]);
    if (point >= tables().points.size() || tables().points[point].words() > words.size() ||
        twin::Clock::steps.in(words[1]) == 0)
        return 0;
    const auto narrow = [](std::uint64_t number) { return static_cast<std::uint32_t>(number); };
    const std::uint64_t object = Event::object.in(words[0]), size = tables().points[point].words();
    m_records.push_back({.point = narrow(point),
                         .object = object < m_twin->objects.size() ? narrow(object) : twin::unknownObject,
                         .step = narrow(twin::Clock::steps.in(words[1]) - 1),
                         .barriers = narrow(twin::Clock::barriers.in(words[1])),
                         .value = narrow(m_words.size()),
                         .offset = offsetIn(words[0]),
                         .isFault = Event::isFault.in(words[0]) != 0});
    m_words.insert(m_words.end(), words.begin() + Point::headWords,
                   words.begin() + static_cast<std::ptrdiff_t>(size));
    return size;
}

void Trace::addPast(std::span<const std::uint64_t> past) {
    if (past.empty())
        return;
    for (const Point& point : tables().points)
        for (std::size_t slot = 0; point.slot != noIndex && slot < point.slotCount; ++slot)
            if (const std::size_t at = point.slot + slot * point.words(); at < past.size())
                add(past.subspan(at));
    // Within a step, what is read comes before what is written from it.
    std::ranges::stable_sort(m_records, {}, [this](const Record& record) {
        const Point& point = tables().points[record.point];
        return std::tuple(record.step, !point.beginsStep(), point.kind == Point::Kind::Round,
                          point.kind != Point::Kind::Read);
    });
}

void Trace::findVariables() {
    const std::vector<twin::TracedVariable>& variables = tables().variables;
    std::vector<std::uint32_t> byObject(m_twin->objects.size(), noIndex);
    for (std::uint32_t index = 0; index < variables.size(); ++index)
        if (variables[index].space == twin::Space::Private && variables[index].object != noIndex)
            byObject[variables[index].object] = index;
    std::map<std::uint32_t, const Record*> addresses;

    m_writes.resize(variables.size());
    for (Record& record : m_records) {
        const Point& point = tables().points[record.point];
        const bool isAccess = point.kind == Point::Kind::Read || point.kind == Point::Kind::Write;
        record.variable = point.variable != noIndex ? point.variable
                          : isAccess                ? byObject[record.object]
                                                    : noIndex;
        if (point.kind == Point::Kind::Address)
            addresses[point.variable] = &record;
        if (isAccess && record.variable == noIndex && record.object == twin::unknownObject &&
            (point.space == twin::Space::Private || point.space == twin::Space::Generic)) {
            // Variables that are not alive together may share an address, and the latest has it.
            const Record* owner = nullptr;
            for (const auto& [variable, address] : addresses)
                if (static_cast<std::uint64_t>(record.offset - address->offset) < variables[variable].bytes)
                    owner = std::max(owner, address, std::less());
            record.variable = owner ? owner->variable : noIndex;
            record.offset -= owner ? owner->offset : 0;
        }
        if (record.variable != noIndex && !record.isFault &&
            (point.kind == Point::Kind::Write || point.kind == Point::Kind::Declaration))
            m_writes[record.variable].push_back(&record - m_records.data());
    }
}

const twin::Line* Trace::endlessLoop() const {
    return m_stuckSite - 1 < m_twin->sites.size() ? &m_twin->sites[m_stuckSite - 1].line : nullptr;
}

std::string_view Trace::valueOf(std::size_t record) const {
    return {reinterpret_cast<const char*>(m_words.data() + m_records[record].value),
            pointOf(record).valueBytes};
}

Bytes Trace::reachOf(std::size_t record) const {
    const Point& point = pointOf(record);
    if (point.isConverted || point.lanes == Point::allLanes)
        return {0, point.isConverted && point.valueBytes > 0 ? point.valueBytes : point.bytes};
    const std::uint64_t first = std::uint64_t{point.bytes} * std::countr_zero(point.lanes) / 16;
    return {first, std::uint64_t{point.bytes} * std::bit_width(point.lanes) / 16 - first};
}

std::array<double, 4> Trace::coordinatesOf(std::size_t record) const {
    const Point& point = pointOf(record);
    const char* bytes = valueOf(record).data() + point.valueWords() * sizeof(std::uint64_t);
    std::array<double, 4> coordinates{};
    for (double& each : coordinates) {
        each = point.isSampled ? double{data::loadAs<float>(bytes)} : data::loadAs<std::int32_t>(bytes);
        bytes += sizeof(float);
    }
    return coordinates;
}

const std::vector<std::uint32_t>& Trace::writesOf(std::uint32_t variable) const {
    return m_writes.at(variable);
}

const twin::TracedVariable* Trace::variableOfObject(std::uint32_t object) const {
    const auto found = std::ranges::find(tables().variables, object, &twin::TracedVariable::object);
    return found == tables().variables.end() ? nullptr : &*found;
}

AsyncCopy::AsyncCopy(const Trace& trace, std::size_t record) {
    const auto words = data::loadAs<std::array<std::uint64_t, 3>>(trace.valueOf(record));
    const Point& point = trace.pointOf(record);
    const bool fillsLocal = point.space == twin::Space::Local;
    source = Event::object.in(words[0]) < trace.twin().objects.size() ? Event::object.in(words[0])
                                                                      : twin::unknownObject;
    sourceOffset = offsetIn(words[0]);
    count = words[1];
    sourceStride = point.bytes * (fillsLocal ? words[2] : 1);
    targetStride = std::max<std::uint64_t>(point.bytes * (fillsLocal ? 1 : words[2]), 1);
}

std::optional<std::uint64_t> placeInStore(const Trace& trace, std::size_t record, const Target& target) {
    const Point& point = trace.pointOf(record);
    const Record& store = trace[record];
    if ((point.kind != Point::Kind::Write && point.kind != Point::Kind::Copy) || store.isFault ||
        store.variable != noIndex)
        return std::nullopt;
    if (point.isPixel) {
        std::uint64_t pixel = 0;
        for (std::size_t axis = 0; axis < twin::pixelBits.size(); ++axis)
            pixel |=
                twin::pixelBits[axis].holding(static_cast<std::int64_t>(trace.coordinatesOf(record)[axis]));
        const bool isImage = store.object == target.object || store.object == twin::unknownObject;
        return isImage && pixel == target.offset ? std::optional(0) : std::nullopt;
    }
    const std::uint64_t inside = target.offset - store.offset;
    if (store.object != target.object)
        return std::nullopt;
    if (point.kind == Point::Kind::Write)
        return point.reaches(inside) ? std::optional(inside) : std::nullopt;
    const AsyncCopy copy(trace, record);
    return inside / copy.targetStride < copy.count && inside % copy.targetStride < point.bytes
               ? std::optional(inside)
               : std::nullopt;
}

} // namespace clscope::debug
