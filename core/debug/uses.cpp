#include "core/debug/uses.h"

#include "core/debug/state.h"

#include <algorithm>
#include <set>

namespace clscope::debug {
namespace {

/// The stretches of a vector that a point reaches. A swizzle such as `.yw` has several.
std::vector<Bytes> runsOf(const Point& point, Bytes reach) {
    std::vector<Bytes> runs;
    for (std::uint64_t at = reach.offset; point.lanes != Point::allLanes && at < reach.end(); ++at) {
        if (point.reaches(at) && (runs.empty() || runs.back().end() != at))
            runs.push_back({at, 0});
        if (point.reaches(at))
            ++runs.back().count;
    }
    return runs;
}

/// Follows the inputs of one record.
class InputSearch {
public:
    /// `user` is the point that has the inputs, and `end` the record before which they were read.
    InputSearch(const Trace& trace, const Point& user, std::size_t end)
        : m_trace(trace), m_user(user), m_end(end) {}

    /// With `part`, only those bytes of the input count.
    void add(const twin::Input& input, std::optional<Bytes> part, bool isForAddress,
             std::vector<Use>& uses) const {
        const auto addVariable = [&](std::uint32_t variable, Bytes read, std::size_t end) {
            const Bytes wanted =
                part && part->end() <= read.count ? Bytes{read.offset + part->offset, part->count} : read;
            std::vector<LastWrite> writes = lastWritesOf(m_trace, variable, wanted, end);
            std::ranges::sort(writes, {}, [&](const LastWrite& write) {
                return m_trace[write.record].offset + static_cast<std::int64_t>(write.part.offset);
            });
            for (const LastWrite& write : writes)
                uses.push_back({write.record, write.part, isForAddress});
            if (writes.empty() && m_trace.tables().variables[variable].space == twin::Space::Private)
                uses.push_back({m_end, wanted, isForAddress, variable});
        };
        if (input.point == noIndex)
            return addVariable(input.variable, {input.offset, input.bytes}, m_end);
        std::optional<std::size_t> found = latestOf(input.point);
        if (found && m_trace.pointOf(*found).kind == Point::Kind::Resumption)
            found = *found > 0 && m_trace.pointOf(*found - 1).kind == Point::Kind::Result
                        ? std::optional(*found - 1)
                        : std::nullopt;
        if (!found)
            return;
        const Record& record = m_trace[*found];
        const Point& point = m_trace.pointOf(*found);
        const Bytes reach = m_trace.reachOf(*found);
        const bool isOfVariable =
            point.kind == Point::Kind::Read && record.variable != noIndex && !record.isFault;
        if (const std::vector<Bytes> runs = runsOf(point, reach); runs.size() > 1) {
            for (const Bytes& run : runs) {
                if (isOfVariable)
                    InputSearch(m_trace, m_user, *found)
                        .add({.variable = record.variable,
                              .offset = static_cast<std::uint32_t>(record.offset + run.offset),
                              .bytes = static_cast<std::uint32_t>(run.count)},
                             {}, isForAddress, uses);
                else
                    uses.push_back({*found, run, isForAddress});
            }
        } else if (isOfVariable) {
            addVariable(record.variable,
                        {record.offset + reach.offset, point.isConverted ? point.bytes : reach.count},
                        *found);
        } else {
            uses.push_back(
                {*found,
                 part && !point.isConverted && point.lanes == Point::allLanes && part->end() <= reach.count
                     ? *part
                     : reach,
                 isForAddress});
        }
    }

private:
    /// Within the present run of the statement. There is none if `&&`, `||` or `?:` passed over it.
    std::optional<std::size_t> latestOf(std::uint32_t point) const {
        for (std::size_t end = m_end; end > 0 && m_trace[end - 1].point != m_user.statement; --end)
            if (m_trace[end - 1].point == point)
                return end - 1;
        return std::nullopt;
    }

    const Trace& m_trace;
    const Point& m_user;
    std::size_t m_end;
};

} // namespace

bool isLoad(const Trace& trace, std::size_t record) {
    return trace.pointOf(record).kind == Point::Kind::Read || trace.pointOf(record).kind == Point::Kind::Copy;
}

std::optional<std::size_t> argumentOf(const Trace& trace, std::size_t record) {
    const Point& point = trace.pointOf(record);
    return point.function == 0 && point.parameter != noIndex ? std::optional(point.parameter) : std::nullopt;
}

std::vector<Use> usesOf(const Trace& trace, const Use& value) {
    if (value.unset != noIndex)
        return {};
    const Point* point = &trace.pointOf(value.record);
    std::size_t end = value.record;
    if (point->parameter != noIndex) {
        end = trace.startOf(trace[value.record].step);
        const std::uint64_t argument = trace[end].offset + 1 + point->parameter;
        if (point->function == 0 || argument >= trace.tables().points.size())
            return {};
        point = &trace.tables().points[argument];
    }
    const InputSearch search(trace, *point, end);
    std::vector<Use> uses;
    for (const twin::Input& input : point->inputs)
        search.add(input, input.isPartwise ? std::optional(value.part) : std::nullopt, false, uses);
    for (const twin::Input& input : point->addressInputs)
        search.add(input, std::nullopt, true, uses);

    std::set<std::tuple<std::size_t, std::uint64_t, std::uint64_t, std::uint32_t>> seen;
    std::erase_if(uses, [&](const Use& use) {
        return !seen.emplace(use.record, use.part.offset, use.part.count, use.unset).second;
    });
    return uses;
}

Loads loadsBehind(const Trace& trace, const Use& value, std::size_t most) {
    if (trace.pointOf(value.record).kind == Point::Kind::Copy)
        return {{value}};
    Loads found;
    // The latest goes first, so that a limit cuts off what is furthest from the value.
    std::set<std::tuple<std::size_t, std::uint64_t, std::uint64_t>> open{
        {value.record, value.part.offset, value.part.count}};
    std::set<std::tuple<std::uint32_t, std::int64_t, std::uint64_t, std::string_view>> loaded;
    while (!open.empty() && found.loads.size() < most) {
        const auto [record, offset, count] = open.extract(std::prev(open.end())).value();
        const Use use{record, {offset, count}};
        if (isLoad(trace, record)) {
            // Reading the same value from the same place again explains nothing new.
            if (trace.pointOf(record).isPixel ||
                loaded
                    .emplace(trace[record].object, trace[record].offset + offset, count,
                             trace.valueOf(record))
                    .second)
                found.loads.push_back(use);
        } else if (record < trace.firstRecord()) {
            found.isCut |= !argumentOf(trace, record);
        } else {
            for (const Use& earlier : usesOf(trace, use)) {
                if (earlier.unset == noIndex && !earlier.isForAddress)
                    open.emplace(earlier.record, earlier.part.offset, earlier.part.count);
                else if (earlier.unset != noIndex && found.unset.size() < most)
                    found.unset.push_back(earlier);
            }
        }
    }
    found.isCut |= !open.empty();
    std::ranges::reverse(found.loads);
    return found;
}

} // namespace clscope::debug
