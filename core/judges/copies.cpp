#include "core/judges/copies.h"

#include <memory>
#include <utility>

namespace clscope::judges {
namespace {

/// The first byte of a run that a copy reaches, as an offset in the run's object.
std::optional<std::uint64_t> firstShared(const Evidence& evidence, const CopySide& copy, std::uint32_t object,
                                         std::uint64_t offset, std::uint64_t bytes) {
    const ArgumentMemory *mine = evidence.argumentOf(copy.first.object),
                         *theirs = evidence.argumentOf(object);
    const bool areInOneBuffer = mine && theirs && mine->allocation == theirs->allocation;
    if (copy.first.object == twin::unknownObject || (object != copy.first.object && !areInOneBuffer))
        return std::nullopt;
    const std::uint64_t origin = areInOneBuffer ? theirs->origin : 0, from = origin + offset;
    const std::uint64_t start = copy.first.offset + (areInOneBuffer ? mine->origin : 0);
    const std::uint64_t index =
        from < start + copy.bytes || copy.step == 0 ? 0 : (from - start - copy.bytes) / copy.step + 1;
    const std::uint64_t element = start + index * copy.step, shared = std::max(element, from);
    return index < copy.count && shared < std::min(from + bytes, element + copy.bytes)
               ? std::optional(shared - origin)
               : std::nullopt;
}

/// Which copies each variable of type event_t stands for.
class Events {
public:
    /// `next` begins with the steps that say where the copy's event goes.
    void add(std::size_t firstSide, std::span<const Step> next) {
        auto event = std::make_shared<Sides>();
        for (; !next.empty() && next.front().role == Role::CopyEvent; next = next.subspan(1)) {
            const Step& step = next.front();
            std::shared_ptr<Sides>& held = m_held[{step.object, step.offset}];
            if (held && (step.value != 0 || step.object == twin::unknownObject)) {
                held->insert(held->end(), event->begin(), event->end());
                event = held;
            }
            held = event;
        }
        event->insert(event->end(), {firstSide, firstSide + 1});
    }

    /// A wait or an event whose variable is not known goes with any.
    std::vector<std::size_t> awaitedBy(const Step& wait) {
        Sides sides;
        for (const auto& [holder, event] : m_held)
            if (wait.object == twin::unknownObject || holder.first == twin::unknownObject ||
                (holder.first == wait.object && holder.second - wait.offset < wait.value))
                std::ranges::move(std::exchange(*event, {}), std::back_inserter(sides));
        return sides;
    }

private:
    using Sides = std::vector<std::size_t>;
    std::map<std::pair<std::uint32_t, std::uint64_t>, std::shared_ptr<Sides>> m_held;
};

class CopyJudge {
public:
    CopyJudge(const Evidence& evidence, const Group& group, FaultList& faults)
        : m_evidence(evidence), m_group(group), m_faults(faults) {}

    /// A copy can be made at any time from the last barrier before it until it is awaited.
    void judgeAccesses(const CopySide& copy) {
        const bool isLocal = m_evidence.twin.objects[copy.first.object].space == twin::Space::Local;
        std::size_t first = copy.begun;
        while (first > 0 && !(isLocal ? m_group.fences(first - 1, twin::LocalFence)
                                      : m_group.meeting(first - 1).role == Role::Barrier))
            --first;
        for (std::size_t stretch = first; stretch <= *copy.awaited; ++stretch)
            for (const WorkItem& item : m_group.items)
                for (const Step& step : item.stretch(stretch))
                    if (step.role == Role::Access &&
                        (copy.writes || m_evidence.probeAt(step.place).is(twin::Probe::Writes)))
                        report(copy, step, step.offset, m_evidence.siteAt(step.place).bytes, item);
    }

    void judgePair(const CopySide& earlier, const CopySide& later) {
        if (!earlier.writes && !later.writes)
            return;
        for (std::uint64_t index = 0; index < later.count; ++index)
            if (report(earlier, later.first, later.first.offset + index * later.step, later.bytes,
                       m_group.items.front()))
                return;
    }

private:
    bool report(const CopySide& copy, const Step& step, std::uint64_t offset, std::uint64_t bytes,
                const WorkItem& item) {
        const std::optional<std::uint64_t> shared = firstShared(m_evidence, copy, step.object, offset, bytes);
        if (shared)
            m_faults.add({.kind = twin::FaultKind::Race,
                          .place = step.place,
                          .otherPlace = copy.first.place,
                          .object = step.object,
                          .item = item.column.item,
                          .otherItem = m_group.items.front().column.item,
                          .value = static_cast<std::int64_t>(*shared),
                          .raceTraits = twin::WithCopy});
        return shared.has_value();
    }

    const Evidence& m_evidence;
    const Group& m_group;
    FaultList& m_faults;
};

} // namespace

std::vector<CopySide> copiesOf(const Evidence& evidence, const Group& group) {
    std::vector<CopySide> copies;
    Events events;
    const std::vector<Step>& steps = group.furthest->steps;
    for (std::size_t meeting = 0; meeting + 1 < group.stretches; ++meeting) {
        const std::size_t at = group.furthest->meetings[meeting];
        if (steps[at].role == Role::Wait)
            for (const std::size_t side : events.awaitedBy(steps[at]))
                copies[side].awaited = copies[side].awaited.value_or(meeting);
        if (steps[at].role != Role::CopyTarget || at + 1 == steps.size())
            continue;
        events.add(copies.size(), std::span(steps).subspan(at + 2));
        for (const Step& side : {steps[at], steps[at + 1]}) {
            const std::uint64_t bytes = evidence.siteAt(side.place).bytes,
                                size = evidence.bytesOf(side.object);
            const bool strides = evidence.twin.objects[side.object].space != twin::Space::Local;
            const std::uint64_t step = bytes * (strides ? std::min(steps[at + 1].value, size) : 1);
            const std::uint64_t room = side.offset + bytes > size ? 0
                                       : step == 0                ? 1
                                                                  : (size - side.offset - bytes) / step + 1;
            copies.push_back(
                {side, std::min(steps[at].value, room), bytes, step, side.role == Role::CopyTarget, meeting});
        }
    }
    return copies;
}

void judgeCopies(const Evidence& evidence, const Group& group, std::span<const CopySide> copies,
                 FaultList& faults) {
    CopyJudge judge(evidence, group, faults);
    // Work-items that wait for different events have been reported for that.
    const bool sawTheEnd = group.wholeStretches > group.furthest->meetings.size() &&
                           !faults.has({twin::FaultKind::UnequalArguments});
    for (std::size_t i = 0; i < copies.size(); ++i) {
        const CopySide& copy = copies[i];
        // All that follows such a copy races with it, and has the same cause.
        if (!copy.awaited && sawTheEnd && copy.writes)
            faults.add({.kind = twin::FaultKind::NeverAwaited,
                        .place = copy.first.place,
                        .item = group.items.front().column.item});
        if (!copy.awaited)
            continue;
        judge.judgeAccesses(copy);
        for (std::size_t later = i + 1; later < copies.size() && copies[later].begun < *copy.awaited; ++later)
            if (copies[later].begun != copy.begun)
                judge.judgePair(copy, copies[later]);
    }
}

} // namespace clscope::judges
