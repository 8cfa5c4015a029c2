#include "core/debug/differences.h"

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
    /// Loads and conditions only match where both runs have the same code.
    ValueWalk(Replay& replay, const Triple& item, bool isSameCode)
        : m_replay(replay), m_trace(replay.trace(item, 0)), m_isSameCode(isSameCode) {}

    bool advance() {
        do {
            if (++m_record < m_trace->records().size())
                continue;
            if (m_trace->endStep() >= std::min(m_trace->steps(), mostComparedSteps))
                return false;
            const std::uint64_t next = m_trace->endStep();
            m_trace = m_replay.trace(m_trace->item(), next);
            m_record = m_trace->startOf(next);
        } while (!isShown(*m_trace, m_record) || !(m_isSameCode || point().kind == Point::Kind::Write ||
                                                   point().kind == Point::Kind::Result));
        return true;
    }

    /// Equal for values that stand for each other.
    std::string key() const {
        const Record& record = (*m_trace)[m_record];
        const std::string& name = record.variable != noIndex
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
    std::size_t m_record = 0;
};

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
    Differences found;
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
    ValueWalk own(one, *found.item, isSameCode), others(other, *found.item, isSameCode);
    std::map<std::string, std::deque<std::pair<SharedTrace, std::size_t>>> waiting;
    for (bool hasMore = true; !found.firstLarge && own.advance();) {
        auto& matches = waiting[own.key()];
        while (matches.empty() && hasMore && (hasMore = others.advance()))
            waiting[others.key()].push_back(others.place());
        if (matches.empty())
            continue;
        const auto [trace, record] = own.place();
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
        if (difference.relative > 0 && !found.first)
            found.first = difference;
        if (difference.relative > differenceTolerance)
            found.firstLarge = difference;
    }
    found.comparedSteps = own.trace().endStep();
    found.isCut = !found.firstLarge && found.comparedSteps < own.trace().steps();
    return found;
}

} // namespace clscope::debug
