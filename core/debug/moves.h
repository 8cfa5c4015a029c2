#pragma once

#include "core/debug/replay.h"

#include <optional>
#include <vector>

/// Going from one step of a work-item to another, through as many windows as that takes.
namespace clscope::debug {

struct Position {
    SharedTrace trace;
    std::uint64_t step = 0;

    std::size_t record() const { return trace->startOf(step); }
    const Point& point() const { return trace->pointOf(record()); }
    const twin::Line& line() const { return trace->lineOf(record()); }
    bool operator==(const Position&) const = default;
};

enum class Direction : std::uint8_t { Forwards, Backwards };
enum class Stride : std::uint8_t {
    Into, ///< To the next step.
    Over, ///< To the next statement that is not in a function which this one calls.
    Out   ///< To the caller.
};

/// A step past the last gives the last.
Position positionAt(Replay& replay, const Triple& item, std::uint64_t step);
/// At the work-item's start or end, it stays there.
Position moved(Replay& replay, const Position& from, Stride stride, Direction direction);
/// The nearest step at which one of these lines of Steps::lines begins to run, if there is one.
std::optional<Position> runTo(Replay& replay, const Position& from, const std::vector<std::uint32_t>& lines,
                              Direction direction);
/// Those of Steps::lines that are this line. A header that is included twice has each of its lines twice.
std::vector<std::uint32_t> linesAt(const twin::Steps& tables, const std::string& file, std::uint32_t number);

/// The time, from 1, that a work-item comes to a line as Replay::watch() counts, if it does.
std::optional<Position> arrivalAt(Replay& replay, const Triple& item, const twin::Line& line,
                                  std::uint64_t time);
/// The step of another work-item that is most like this one: the same statement, for the same time.
Position sameMomentIn(Replay& replay, const Position& from, const Triple& item);

/// The same for this work-item in another version of the kernel, whose lines may have moved.
Position sameLineIn(Replay& replay, const Position& from);

} // namespace clscope::debug
