#include "core/debug/differences.h"

#include "core/base/words.h"
#include "core/debug/state.h"
#include "core/debug/writers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>

namespace clscope::debug {
namespace {

constexpr std::uint64_t mostComparedSteps = 1'000'000;

/// Zero for equal values, and infinite for those that no tolerance covers. Pointers are left out.
double relativeDifferenceOf(const Value& one, const Value& other) {
    if (one.parts.size() != other.parts.size())
        return 0;
    double greatest = 0;
    for (std::size_t i = 0; i < one.parts.size(); ++i)
        greatest = std::max(greatest, relativeDifferenceOf(one.parts[i], other.parts[i]));
    if (one.form != Value::Form::Number || other.form != Value::Form::Number || one.number == other.number ||
        (std::isnan(one.number) && std::isnan(other.number)))
        return greatest;
    if (!(one.isFloating || other.isFloating) || !std::isfinite(one.number) || !std::isfinite(other.number))
        return INFINITY;
    return static_cast<double>(std::abs(one.number - other.number) /
                               std::max(std::abs(one.number), std::abs(other.number)));
}

/// Goes through the values of a work-item's life.
class ValueWalk {
public:
    /// Loads only match where both runs have the same code. Conditions match by their order, unless the two
    /// have different numbers of them, and then by their lines' text.
    ValueWalk(Replay& replay, const Triple& item, bool isSameCode, const twin::Steps& otherTables)
        : m_replay(replay), m_trace(replay.trace(item, 0)), m_isSameCode(isSameCode) {
        const twin::Steps& tables = m_trace->tables();
        const auto isDecision = [](const Point& each) { return each.kind == Point::Kind::Decision; };
        const bool goesByOrder = std::ranges::count_if(tables.points, isDecision) ==
                                 std::ranges::count_if(otherTables.points, isDecision);
        for (std::uint32_t index = 0; index < tables.points.size(); ++index)
            if (isDecision(tables.points[index]))
                m_decisions.emplace(
                    index, goesByOrder ? std::to_string(m_decisions.size())
                                       : std::string(trimmed(tables.lines[tables.points[index].line].text)));
    }

    bool advance() {
        do {
            if (++m_record < m_trace->records().size())
                continue;
            if (m_trace->endStep() >= std::min(m_trace->steps(), mostComparedSteps))
                return false;
            const std::uint64_t next = m_trace->endStep();
            m_trace = m_replay.trace(m_trace->item(), next);
            m_record = m_trace->startOf(next);
        } while (!isShown(*m_trace, m_record) || (!m_isSameCode && point().kind == Point::Kind::Read));
        return true;
    }

    /// Equal for values that stand for each other.
    std::string key() const {
        const Record& record = (*m_trace)[m_record];
        const std::string& name = point().kind == Point::Kind::Decision ? m_decisions.at(record.point)
                                  : record.variable != noIndex
                                      ? m_trace->tables().variables[record.variable].name
                                      : m_trace->twin().objects[record.object].name;
        return fmt::format("{} {} {} {}", function(), static_cast<int>(point().kind), name,
                           m_isSameCode ? m_trace->lineOf(m_record).number : 0);
    }
    const std::string& function() const { return m_trace->tables().functions[point().function]; }
    std::pair<SharedTrace, std::size_t> place() const { return {m_trace, m_record}; }
    const Trace& trace() const { return *m_trace; }

private:
    const Point& point() const { return m_trace->pointOf(m_record); }

    Replay& m_replay;
    SharedTrace m_trace;
    bool m_isSameCode;
    std::map<std::uint32_t, std::string> m_decisions; ///< What names each, by its point.
    std::size_t m_record = 0;
};

/// For a record that the other run has nothing to match, if it is a store that outlasts the launch.
std::optional<Difference> loneStoreOf(const Trace& trace, std::size_t record) {
    const Point& point = trace.pointOf(record);
    if (point.kind != Point::Kind::Write || point.space != twin::Space::Global)
        return std::nullopt;
    const Value value = valueOf(trace, record);
    return Difference{trace[record].step,
                      trace.lineOf(record),
                      trace.tables().functions[point.function],
                      value,
                      {.name = value.name, .text = "not written"},
                      INFINITY};
}

std::optional<Triple> itemThatDiffers(Replay& one, Replay& other, std::string& output) {
    const KeptLaunch& launch = one.launch();
    for (std::size_t index = 0; index < launch.memories.size(); ++index) {
        const KeptLaunch::Memory& memory = launch.memories[index];
        const std::optional<std::uint64_t> byte =
            firstDifferingByte(memory, one.outputs()[index], other.outputs().at(index));
        if (!byte)
            continue;
        output = std::ranges::find(launch.arguments, index, &KeptLaunch::Argument::memory)->name +
                 memory.shown.placeOf(*byte);
        for (Replay* run : {&one, &other})
            if (const std::optional<Writer> writer = writerIn(*run, index, {*byte, 1});
                writer && writer->trace)
                return writer->trace->item();
    }
    return std::nullopt;
}

} // namespace

Differences differencesOf(Replay& one, Replay& other, std::optional<Triple> item) {
    Differences found{.isInDouble = other.kind() == Replay::Kind::InDouble};
    found.item = item ? item : itemThatDiffers(one, other, found.output);
    if (!found.item)
        return found;
    // One source can be two codes, where it asks for a device's macros.
    const twin::Steps &ours = one.twin().steps, &theirs = other.twin().steps;
    const bool isSameCode =
        ours.points.size() == theirs.points.size() &&
        std::ranges::equal(ours.lines, theirs.lines, [](const twin::Line& a, const twin::Line& b) {
            return a.number == b.number && a.text == b.text;
        });
    ValueWalk own(one, *found.item, isSameCode, theirs), others(other, *found.item, isSameCode, ours);
    std::map<std::string, std::deque<std::pair<SharedTrace, std::size_t>>> waiting;
    std::optional<Difference> lone;
    for (bool hasMore = true; !found.firstLarge && own.advance();) {
        auto& matches = waiting[own.key()];
        while (matches.empty() && hasMore && (hasMore = others.advance()))
            waiting[others.key()].push_back(others.place());
        const auto [trace, record] = own.place();
        if (matches.empty() && !lone)
            lone = loneStoreOf(*trace, record);
        if (matches.empty())
            continue;
        Difference difference{(*trace)[record].step, trace->lineOf(record), own.function(),
                              valueOf(*trace, record),
                              valueOf(*matches.front().first, matches.front().second)};
        matches.pop_front();
        // The same value in another place is as much of a difference.
        const bool isElsewhere = difference.value.name != difference.other.name &&
                                 !trace->pointOf(record).isPixel &&
                                 (isSameCode || (*trace)[record].variable == noIndex);
        difference.relative =
            isElsewhere ? INFINITY : relativeDifferenceOf(difference.value, difference.other);
        if (difference.relative > 0 && difference.value.text == difference.other.text &&
            difference.value.form == Value::Form::Number)
            difference.value.text = fmt::format("{:.12g}", static_cast<double>(difference.value.number));
        if (difference.relative > 0 && !found.first)
            found.first = difference;
        if (difference.relative > differenceTolerance)
            found.firstLarge = difference;
    }
    found.comparedSteps = own.trace().endStep();
    found.isCut = !found.firstLarge && found.comparedSteps < own.trace().steps();
    if (found.firstLarge || found.isCut)
        return found;

    while (others.advance())
        waiting[others.key()].push_back(others.place());
    for (const auto& [key, places] : waiting) {
        if (lone || places.empty())
            continue;
        lone = loneStoreOf(*places.front().first, places.front().second);
        if (!lone)
            continue;
        std::swap(lone->value, lone->other);
        lone->step = std::min(lone->step, own.trace().steps() - 1);
    }
    found.firstLarge = lone;
    found.first = found.first ? found.first : lone;
    return found;
}

} // namespace clscope::debug
