#pragma once

#include "core/judges/evidence.h"
#include "core/twin/log.h"

#include <functional>

namespace clscope::judges {

using Role = twin::Probe::Role;

/// An event, decoded.
struct Step {
    std::uint32_t place = 0;
    std::uint16_t object = 0;
    Role role = Role::None; ///< None for a fault.
    std::uint64_t offset = 0;
    std::uint64_t value = 0;

    bool operator==(const Step&) const = default;
    /// Whether the whole group must make it together.
    bool isMeeting() const {
        return role == Role::Barrier || role == Role::Collective || role == Role::CopyTarget ||
               role == Role::Wait;
    }
};

struct WorkItem {
    twin::Log::Column column;
    std::vector<Step> steps;
    std::vector<std::uint32_t> meetings; ///< Where those lie in `steps`.

    bool isCutOff() const { return column.kept < column.steps; }
    /// The steps that follow so many meetings, up to the next.
    std::span<const Step> stretch(std::size_t index) const;
};

/// The steps of one inspected group.
struct Group {
    std::uint32_t number = 0; ///< Among those of the log.
    std::vector<WorkItem> items;
    const WorkItem* furthest = nullptr; ///< The one that has the most meetings.
    /// The stretches between meetings that can be judged. What follows a meeting that some missed has no
    /// order.
    std::size_t stretches = 0;
    std::size_t wholeStretches = 0; ///< Of those, the ones that no work-item's log was cut off in.

    const Step& meeting(std::size_t index) const { return furthest->steps[furthest->meetings[index]]; }
    /// Whether a meeting is a barrier that orders such memory.
    bool fences(std::size_t index, twin::Fence fence) const {
        return meeting(index).role == Role::Barrier && (meeting(index).value & fence) != 0;
    }
};

/// Goes through the groups of a log. The faults that the work-items have logged themselves go to `fault`.
void forEachGroup(const Evidence& evidence, const twin::Log& log,
                  const std::function<void(const Group&)>& visit,
                  const std::function<void(const twin::Event&, std::uint32_t item)>& fault = {});

/// Calls `visit(word, bytes)` for each four bytes that an access reaches, with a bit for each of those.
template <typename Visit>
void forEachWord(std::uint64_t offset, std::uint32_t size, std::uint16_t lanes, Visit visit) {
    for (std::uint64_t word = offset / 4; 4 * word < offset + size; ++word) {
        unsigned bytes = 0xf;
        const bool isWhole =
            lanes == twin::Probe::allLanes && 4 * word >= offset && 4 * word + 4 <= offset + size;
        for (unsigned byte = 0; byte < 4 && !isWhole; ++byte)
            if (const std::uint64_t at = 4 * word + byte - offset;
                at >= size || !(lanes >> at * 16 / size & 1))
                bytes &= ~(1U << byte);
        if (bytes != 0)
            visit(word, bytes);
    }
}

} // namespace clscope::judges
