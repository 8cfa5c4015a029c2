#include "core/debug/state.h"

#include "core/data/scalars.h"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <set>

namespace clscope::debug {
namespace {

using Kind = Point::Kind;

/// Goes back through a variable's writes, and gives `take` each byte of `bytes` once, with the record that it
/// is from and its place in that.
template <typename Take>
void forEachLastByte(const Trace& trace, std::uint32_t variable, Bytes bytes, std::size_t end, Take take) {
    const std::vector<std::uint32_t>& writes = trace.writesOf(variable);
    std::vector<bool> isFound(bytes.count);
    std::uint64_t missing = bytes.count;
    for (auto next = std::ranges::lower_bound(writes, end); missing > 0 && next != writes.begin();) {
        const std::uint32_t record = *--next;
        const Point& point = trace.pointOf(record);
        if (point.kind == Kind::Declaration)
            return;
        const auto start = static_cast<std::uint64_t>(trace[record].offset);
        for (std::uint64_t at = std::max(start, bytes.offset);
             at < std::min(start + point.bytes, bytes.end()); ++at) {
            if (isFound[at - bytes.offset] || !point.reaches(at - start))
                continue;
            isFound[at - bytes.offset] = true;
            --missing;
            take(at, record, at - start);
        }
    }
}

bool isWithin(const twin::Steps& tables, std::uint32_t inner, std::uint32_t loop) {
    while (inner != noIndex && inner != loop)
        inner = tables.loops[inner].outer;
    return inner == loop;
}

std::uint32_t roundOf(const Trace& trace, std::size_t record) {
    return data::loadAs<std::uint32_t>(trace.valueOf(record));
}

} // namespace

std::vector<LastWrite> lastWritesOf(const Trace& trace, std::uint32_t variable, Bytes bytes,
                                    std::size_t end) {
    std::vector<LastWrite> writes;
    forEachLastByte(
        trace, variable, bytes, end, [&](std::uint64_t, std::size_t record, std::uint64_t inValue) {
            if (writes.empty() || writes.back().record != record || writes.back().part.end() != inValue)
                writes.push_back({record, {inValue, 0}});
            ++writes.back().part.count;
        });
    return writes;
}

Value variableBefore(const Trace& trace, std::uint32_t variable, std::size_t end) {
    const twin::TracedVariable& described = trace.tables().variables[variable];
    std::string bytes(described.bytes, '\0'), isSet = bytes;
    forEachLastByte(trace, variable, {0, described.bytes}, end,
                    [&](std::uint64_t at, std::size_t record, std::uint64_t inValue) {
                        if (const std::string_view value = trace.valueOf(record);
                            inValue < value.size() && !trace.pointOf(record).isConverted) {
                            bytes[at] = value[inValue];
                            isSet[at] = 1;
                        }
                    });
    return described.isFollowed && isSet[0] != 0 ? pointerValue(trace, described.name, bytes)
                                                 : valueOf(described.name, layoutOf(described), bytes, isSet);
}

// No function is recursive, so the caller's step is the one before the function's latest entry.
std::vector<std::size_t> stackAt(const Trace& trace, std::uint64_t step) {
    std::vector<std::size_t> stack{trace.startOf(step)};
    bool isEntered = false;
    for (std::size_t record = stack.back() + 1; trace.pointOf(stack.back()).function != 0 && record-- > 0;) {
        const Point& point = trace.pointOf(record);
        if (isEntered && point.beginsStep()) {
            stack.push_back(record);
            isEntered = false;
        }
        isEntered |= point.kind == Kind::Entry && point.function == trace.pointOf(stack.back()).function;
    }
    return stack;
}

std::vector<std::uint32_t> variablesAt(const Trace& trace, std::size_t stepRecord) {
    const std::vector<twin::TracedVariable>& variables = trace.tables().variables;
    std::vector<std::uint32_t> visible;
    std::set<std::string_view> names;
    for (std::uint32_t each = trace.pointOf(stepRecord).scope; each != noIndex; each = variables[each].outer)
        if (names.insert(variables[each].name).second && variables[each].space == twin::Space::Private)
            visible.push_back(each);
    std::ranges::reverse(visible);
    return visible;
}

bool isShown(const Trace& trace, std::size_t record) {
    const Kind kind = trace.pointOf(record).kind;
    return kind == Kind::Write || kind == Kind::Copy || kind == Kind::Decision || kind == Kind::Result ||
           (kind == Kind::Read && (trace[record].variable == noIndex || trace[record].isFault));
}

Step stepOf(const Trace& trace, std::uint64_t step) {
    const std::size_t start = trace.startOf(step);
    Step made{step, trace.tables().functions[trace.pointOf(start).function], trace.lineOf(start)};
    for (std::size_t record = start; record < trace.endOf(step); ++record) {
        if (!isShown(trace, record))
            continue;
        Value value = valueOf(trace, record);
        const Kind kind = trace.pointOf(record).kind;
        if (trace[record].isFault)
            made.faults.push_back(value.name);
        else if (kind == Kind::Decision)
            made.decision = std::move(value);
        else if (kind == Kind::Result)
            made.result = std::move(value);
        else
            (kind == Kind::Read                  ? made.loads
             : trace[record].variable != noIndex ? made.sets
                                                 : made.stores)
                .push_back(std::move(value));
    }
    return made;
}

std::string describeRecord(const Trace& trace, std::size_t record) {
    const Value value = valueOf(trace, record);
    if (trace[record].isFault)
        return value.name + " is out of bounds";
    switch (trace.pointOf(record).kind) {
    case Kind::Decision: return value.text;
    case Kind::Result: return "returns " + value.text;
    case Kind::Read: return value.name + " is " + value.text;
    default: return value.name + " = " + value.text;
    }
}

std::map<std::uint32_t, std::vector<std::size_t>> latestRunsOfLines(const Trace& trace, std::uint64_t step) {
    const twin::Steps& tables = trace.tables();
    std::vector<bool> isSeen(tables.points.size()), isOldCall(tables.functions.size()),
        isOldRound(tables.loops.size());
    std::map<std::uint32_t, std::vector<std::size_t>> lines;
    for (std::size_t record = trace.endOf(step); record-- > 0;) {
        const Point& point = trace.pointOf(record);
        if (isSeen[trace[record].point])
            continue;
        isSeen[trace[record].point] = true;
        bool isOld = isOldCall[point.function];
        for (std::uint32_t loop = point.loop; loop != noIndex; loop = tables.loops[loop].outer)
            isOld |= isOldRound[loop] && (loop != point.loop || point.line != tables.loops[loop].line);
        if (!isOld && isShown(trace, record))
            lines[point.line].push_back(record);
        if (point.kind == Kind::Entry)
            isOldCall[point.function] = true;
        if (point.kind == Kind::Round)
            isOldRound[point.loop] = true;
    }
    // Of a variable that one line sets twice, as a `for` does, the later value counts. It also outdates the
    // condition.
    for (auto& [line, records] : lines) {
        std::set<std::pair<std::uint32_t, std::int64_t>> written;
        const std::size_t latest = records.front();
        std::erase_if(records, [&](std::size_t record) {
            const Point& point = trace.pointOf(record);
            if (point.kind == Kind::Decision)
                return point.isInLoopHead && record != latest && trace.pointOf(latest).isInLoopHead;
            return trace[record].variable != noIndex && point.lanes == Point::allLanes &&
                   !written.emplace(trace[record].variable, trace[record].offset).second;
        });
        std::ranges::reverse(records);
    }
    return lines;
}

Rounds roundsAround(const Trace& trace, std::uint64_t step) {
    const twin::Steps& tables = trace.tables();
    const std::vector<std::size_t> stack = stackAt(trace, step);
    const auto frame =
        std::ranges::find_if(stack, [&](std::size_t each) { return trace.pointOf(each).loop != noIndex; });
    if (frame == stack.end())
        return {};
    Rounds rounds{trace.pointOf(*frame).loop};
    const std::uint32_t function = trace.pointOf(*frame).function;
    const auto isOutside = [&](std::size_t record) {
        const Point& point = trace.pointOf(record);
        return point.beginsStep() && point.function == function && !isWithin(tables, point.loop, rounds.loop);
    };
    const auto isRound = [&](std::size_t record) {
        return trace.pointOf(record).kind == Kind::Round && trace.pointOf(record).loop == rounds.loop;
    };
    std::size_t first = std::max(trace.endOf(step) - 1, trace.firstRecord());
    while (first > trace.firstRecord() && !isOutside(first) &&
           !(isRound(first) && roundOf(trace, first) == 1))
        --first;

    std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> columns; // By variable and object.
    std::map<std::size_t, std::uint32_t> counters;                          // The variable of some columns.
    std::set<std::size_t> loads;
    std::vector<std::size_t> starts;
    for (std::size_t record = first;
         record < trace.records().size() && (record == first || !isOutside(record)); ++record) {
        const Point& point = trace.pointOf(record);
        const Record& made = trace[record];
        if (isRound(record) && !rounds.rows.empty() && roundOf(trace, record) == 1)
            break;
        if (isRound(record)) {
            rounds.rows.push_back({roundOf(trace, record), made.step + 1});
            starts.push_back(record);
        }
        if (rounds.rows.empty() || point.function != function || point.kind == Kind::Decision ||
            !isShown(trace, record) || (point.kind == Kind::Read && point.loop != rounds.loop))
            continue;
        const bool isVariable = made.variable != noIndex;
        const auto [column, isNew] = columns.try_emplace(
            {isVariable ? made.variable : noIndex, isVariable ? 0 : made.point}, columns.size());
        if (isNew)
            rounds.columns.push_back(isVariable ? tables.variables[made.variable].name
                                                : trace.twin().objects[made.object].name +
                                                      (point.kind == Kind::Read ? "[…]" : "[…] ="));
        if (point.kind == Kind::Read)
            loads.insert(column->second);
        if (isVariable && point.loop == rounds.loop && point.isInLoopHead)
            counters[column->second] = made.variable;
        std::vector<std::uint32_t>& cells = rounds.rows.back().records;
        cells.resize(columns.size(), noIndex);
        cells[column->second] = record;
    }

    // A counter is shown as the round finds it. Counters come first, and what was read comes last.
    std::vector<std::size_t> order(columns.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t column) {
        return std::pair(!counters.contains(column), loads.contains(column));
    });
    const auto reorder = [&order](auto& cells) {
        const auto given = cells;
        std::ranges::transform(order, cells.begin(), [&](std::size_t column) { return given[column]; });
    };
    for (std::size_t row = 0; row < rounds.rows.size(); ++row) {
        std::vector<std::uint32_t>& cells = rounds.rows[row].records;
        cells.resize(columns.size(), noIndex);
        for (const auto& [column, variable] : counters) {
            const std::vector<LastWrite> writes = lastWritesOf(trace, variable, {0, 1}, starts[row]);
            cells[column] = writes.empty() ? noIndex : writes.front().record;
        }
        reorder(cells);
    }
    reorder(rounds.columns);
    return rounds;
}

} // namespace clscope::debug
