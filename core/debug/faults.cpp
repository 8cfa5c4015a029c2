#include "core/debug/faults.h"

#include "core/debug/state.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>

namespace clscope::debug {
namespace {

constexpr std::uint64_t mostSearchedSteps = 4'000'000;

/// A header has its whole path in a finding, and here the name that it was included by.
bool isLineOfFinding(const twin::Line& line, const twin::Line& sought) {
    using std::filesystem::path;
    return sought.inProgram != 0 ? line.inProgram == sought.inProgram
                                 : line.inProgram == 0 && line.number == sought.number &&
                                       path(line.file).filename() == path(sought.file).filename();
}

bool isFinite(const Value& value) {
    return std::isfinite(value.number) && std::ranges::all_of(value.parts, isFinite);
}

} // namespace

Spot spotOfFault(Replay& replay, const Triple& item, const twin::Line& line,
                 std::optional<std::int64_t> offset) {
    enum Match : std::uint8_t { IsThere, ReadsThere, IsNotFinite, IsOnLine };
    std::array<std::optional<Spot>, 4> found;
    SharedTrace trace = replay.trace(item, 0);
    std::vector<bool> isSought;
    for (const twin::Line& each : trace->tables().lines)
        isSought.push_back(isLineOfFinding(each, line));
    for (std::uint64_t next = 0;
         !found[IsThere] && !found[ReadsThere] && next < std::min(trace->steps(), mostSearchedSteps);
         next = trace->endStep()) {
        trace = replay.trace(item, next);
        for (std::size_t index = trace->startOf(next); index < trace->records().size(); ++index) {
            const Record& record = (*trace)[index];
            const Point& point = trace->pointOf(index);
            if (!isSought[point.line])
                continue;
            const auto note = [&](Match match) {
                if (!found[match])
                    found[match] = {{trace, record.step},
                                    match == IsOnLine ? std::nullopt : std::optional(index)};
            };
            note(IsOnLine);
            const bool isAccess = (point.kind == Point::Kind::Read || point.kind == Point::Kind::Write) &&
                                  point.variable == noIndex;
            if (record.isFault || (isAccess && offset && point.reaches(*offset - record.offset)))
                note(record.isFault || point.kind == Point::Kind::Write ? IsThere : ReadsThere);
            else if (!found[IsNotFinite] && isShown(*trace, index) && !isFinite(valueOf(*trace, index)))
                note(IsNotFinite);
        }
    }
    for (const std::optional<Spot>& spot : found)
        if (spot)
            return *spot;
    return {positionAt(replay, item, trace->steps() - 1)};
}

} // namespace clscope::debug
