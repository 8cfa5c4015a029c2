#include "core/debug/moves.h"

#include "core/debug/state.h"

#include <algorithm>
#include <functional>
#include <map>

namespace clscope::debug {
namespace {

using PointTest = std::function<bool(const Point&)>;

/// The `time`th step from `from` on whose point passes the test.
std::optional<std::uint64_t> findForwards(Replay& replay, const Trace& trace, std::uint64_t from,
                                          const PointTest& test, std::uint64_t time = 1) {
    for (; trace.has(from); ++from)
        if (test(trace.pointOf(trace.startOf(from))) && --time == 0)
            return from;
    const std::vector<Point>& points = trace.tables().points;
    const auto passes = [&](const Point& point) { return point.beginsStep() && test(point); };
    const auto first = std::ranges::find_if(points, passes);
    if (from >= trace.steps() || first == points.end())
        return std::nullopt;
    const auto end = std::find_if(points.rbegin(), points.rend(), passes).base();
    std::optional<std::uint64_t> found;
    replay.seek(trace.item(), from, first - points.begin(), end - first, [&](const Record& record) {
        if (passes(points[record.point]) && --time == 0)
            found = record.step;
        return found.has_value();
    });
    return found;
}

/// The past has the latest step at each point, so no other window is needed.
std::optional<std::uint64_t> findBackwards(const Position& from, const PointTest& test) {
    for (std::size_t record = from.record(); record-- > 0;)
        if (const Point& point = from.trace->pointOf(record); point.beginsStep() && test(point))
            return (*from.trace)[record].step;
    return std::nullopt;
}

std::optional<Position> findStep(Replay& replay, const Position& from, Direction direction,
                                 const PointTest& test) {
    const std::optional<std::uint64_t> step = direction == Direction::Forwards
                                                  ? findForwards(replay, *from.trace, from.step + 1, test)
                                                  : findBackwards(from, test);
    if (!step)
        return std::nullopt;
    return from.trace->has(*step) ? Position{from.trace, *step}
                                  : positionAt(replay, from.trace->item(), *step);
}

/// For each point, how many of its kind come before it on its line.
std::vector<int> ranksOnLines(const twin::Steps& tables) {
    std::map<std::pair<std::uint32_t, Point::Kind>, int> counts;
    std::vector<int> ranks;
    ranks.reserve(tables.points.size());
    for (const Point& point : tables.points)
        ranks.push_back(counts[{point.line, point.kind}]++);
    return ranks;
}

std::vector<std::uint64_t> stepsAt(const Trace& trace, std::uint32_t point) {
    std::vector<std::uint64_t> steps;
    for (std::uint64_t step = trace.firstStep(); step < trace.endStep(); ++step)
        if (trace[trace.startOf(step)].point == point)
            steps.push_back(step);
    return steps;
}

/// In the window of `near`, the time at a point that matches the time that `from` is at its own.
Position atSameTime(const Position& from, const Position& near, std::uint32_t point) {
    const std::vector<std::uint64_t> own = stepsAt(*from.trace, (*from.trace)[from.record()].point),
                                     others = stepsAt(*near.trace, point);
    if (others.empty())
        return near;
    const auto time = from.trace->firstStep() == 0 && near.trace->firstStep() == 0
                          ? std::ranges::find(own, from.step) - own.begin()
                          : std::ranges::lower_bound(others, from.step) - others.begin();
    return {near.trace, others[std::min<std::size_t>(time, others.size() - 1)]};
}

} // namespace

Position positionAt(Replay& replay, const Triple& item, std::uint64_t step) {
    const SharedTrace trace = replay.trace(item, step);
    return {trace, std::min(step, trace->steps() - 1)};
}

Position moved(Replay& replay, const Position& from, Stride stride, Direction direction) {
    const Trace& trace = *from.trace;
    std::vector<bool> isCaller(trace.tables().functions.size());
    for (const std::size_t frame : stackAt(trace, from.step))
        isCaller[trace.pointOf(frame).function] = true;
    const std::uint32_t own = from.point().function;
    isCaller[own] = false;
    const std::optional<Position> found = findStep(replay, from, direction, [&](const Point& point) {
        return stride == Stride::Into || isCaller[point.function] ||
               (stride == Stride::Over && point.function == own && point.kind != Point::Kind::Resumption);
    });
    return found ? *found
                 : positionAt(replay, trace.item(), direction == Direction::Forwards ? trace.steps() - 1 : 0);
}

std::vector<std::uint32_t> linesAt(const twin::Steps& tables, const std::string& file, std::uint32_t number) {
    std::vector<std::uint32_t> lines;
    for (std::uint32_t index = 0; index < tables.lines.size(); ++index)
        if (tables.lines[index].number == number && tables.lines[index].file == file)
            lines.push_back(index);
    return lines;
}

std::optional<Position> runTo(Replay& replay, const Position& from, const std::vector<std::uint32_t>& lines,
                              Direction direction) {
    // The later lines of a statement begin no step, and stand for the one that they are part of.
    const std::vector<Point>& points = from.trace->tables().points;
    std::vector<bool> isWanted(points.size());
    for (const Point& point : points)
        if (point.statement != noIndex && std::ranges::count(lines, point.line) > 0)
            isWanted[point.statement] = true;
    return findStep(replay, from, direction,
                    [&](const Point& point) { return isWanted[&point - points.data()]; });
}

std::optional<Position> arrivalAt(Replay& replay, const Triple& item, const twin::Line& line,
                                  std::uint64_t time) {
    const SharedTrace start = replay.trace(item, 0);
    const std::vector<Point>& points = start->tables().points;
    const std::vector<std::uint32_t> lines = linesAt(start->tables(), line.file, line.number);
    const auto isThere = [&](const Point& point) { return std::ranges::count(lines, point.line) > 0; };
    // An expression is evaluated with the line's first condition, or else with its first statement.
    auto first = std::ranges::find_if(
        points, [&](const Point& point) { return point.kind == Point::Kind::Decision && isThere(point); });
    if (first == points.end())
        first = std::ranges::find_if(points, [&](const Point& point) {
            return point.kind == Point::Kind::Statement && isThere(point);
        });
    if (first == points.end())
        first = std::ranges::find_if(
            points, [&](const Point& point) { return point.beginsStep() && isThere(point); });
    if (first == points.end())
        return std::nullopt;
    const std::optional<std::uint64_t> step = findForwards(
        replay, *start, 0, [&](const Point& point) { return &point == &points[first->statement]; }, time);
    return step ? std::optional(positionAt(replay, item, *step)) : std::nullopt;
}

Position sameMomentIn(Replay& replay, const Position& from, const Triple& item) {
    return atSameTime(from, positionAt(replay, item, from.step), (*from.trace)[from.record()].point);
}

Position sameLineIn(Replay& replay, const Position& from) {
    const Position near = positionAt(replay, from.trace->item(), from.step);
    const twin::Steps& tables = near.trace->tables();
    const std::string& function = from.trace->tables().functions[from.point().function];
    const std::vector<int> ranks = ranksOnLines(tables);
    const int ownRank = ranksOnLines(from.trace->tables())[(*from.trace)[from.record()].point];
    const auto distanceOf = [&](const Point& point) {
        const twin::Line& line = tables.lines[point.line];
        return std::tuple(
            !point.beginsStep(), tables.functions[point.function] != function, line.text != from.line().text,
            std::abs(std::int64_t{line.number} - from.line().number), point.kind != from.point().kind,
            std::abs(ranks[&point - tables.points.data()] - ownRank));
    };
    return atSameTime(from, near,
                      std::ranges::min_element(tables.points, {}, distanceOf) - tables.points.begin());
}

} // namespace clscope::debug
