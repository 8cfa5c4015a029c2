#include "core/judges/copies.h"

namespace clscope::judges {
namespace {

/// The first byte of a run that a copy reaches, as an offset in the run's object.
std::optional<std::uint64_t> firstShared(const Evidence& evidence, const CopySide& copy, std::uint32_t object,
                                         std::uint64_t offset, std::uint64_t bytes) {
    const ArgumentMemory *mine = evidence.argumentOf(copy.first.object), *theirs = evidence.argumentOf(object);
    const bool areInOneBuffer = mine && theirs && mine->allocation == theirs->allocation;
    if (copy.first.object == twin::unknownObject || (object != copy.first.object && !areInOneBuffer))
        return std::nullopt;
    const std::uint64_t origin = areInOneBuffer ? theirs->origin : 0, from = origin + offset;
    const std::uint64_t start = copy.first.offset + (areInOneBuffer ? mine->origin : 0);
    const std::uint64_t index = from < start + copy.bytes || copy.step == 0 ? 0 : (from - start - copy.bytes) / copy.step + 1;
    const std::uint64_t element = start + index * copy.step, shared = std::max(element, from);
    return index < copy.count && shared < std::min(from + bytes, element + copy.bytes) ? std::optional(shared - origin)
                                                                                     : std::nullopt;
}

class CopyJudge {
public:
    CopyJudge(const Evidence& evidence, const Group& group, FaultList& faults)
        : m_evidence(evidence), m_group(group), m_faults(faults) {}

    /// A copy can be made at any time from the last barrier before it until it is awaited.
    void judgeAccesses(const CopySide& copy) {
        const bool isLocal = m_evidence.twin.objects[copy.first.object].space == twin::Space::Local;
        std::size_t first = copy.begun;
        while (first > 0 && !(isLocal ? m_group.fences(first - 1, twin::LocalFence) : m_group.meeting(first - 1).role == Role::Barrier))
            --first;
        for (std::size_t stretch = first; stretch <= *copy.awaited; ++stretch)
            for (const WorkItem& item : m_group.items)
                for (const Step& step : item.stretch(stretch))
                    if (step.role == Role::Access && (copy.writes || m_evidence.probeAt(step.place).is(twin::Probe::Writes)))
                        report(copy, step, step.offset, m_evidence.siteAt(step.place).bytes, item);
    }

    void judgePair(const CopySide& earlier, const CopySide& later) {
        if (!earlier.writes && !later.writes)
            return;
        for (std::uint64_t index = 0; index < later.count; ++index)
            if (report(earlier, later.first, later.first.offset + index * later.step, later.bytes, m_group.items.front()))
                return;
    }

private:
    bool report(const CopySide& copy, const Step& step, std::uint64_t offset, std::uint64_t bytes, const WorkItem& item) {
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
    std::vector<std::size_t> open;
    const std::vector<Step>& steps = group.furthest->steps;
    for (std::size_t meeting = 0; meeting + 1 < group.stretches; ++meeting) {
        const std::size_t at = group.furthest->meetings[meeting];
        const std::vector<std::uint32_t>& ended = evidence.probeAt(steps[at].place).related;
        if (steps[at].role == Role::Wait)
            std::erase_if(open, [&](std::size_t index) {
                const std::uint32_t site = evidence.twin.places[group.meeting(copies[index].begun).place].site;
                if (std::ranges::count(ended, site) > 0)
                    copies[index].awaited = meeting;
                return copies[index].awaited.has_value();
            });
        if (steps[at].role != Role::CopyTarget || at + 1 == steps.size())
            continue;
        for (const Step& side : {steps[at], steps[at + 1]}) {
            const std::uint64_t bytes = evidence.siteAt(side.place).bytes, size = evidence.bytesOf(side.object);
            const bool strides = evidence.twin.objects[side.object].space != twin::Space::Local;
            const std::uint64_t step = bytes * (strides ? std::min(steps[at + 1].value, size) : 1);
            const std::uint64_t room = side.offset + bytes > size ? 0 : step == 0 ? 1 : (size - side.offset - bytes) / step + 1;
            open.push_back(copies.size());
            copies.push_back({side, std::min(steps[at].value, room), bytes, step, side.role == Role::CopyTarget, meeting});
        }
    }
    return copies;
}

void judgeCopies(const Evidence& evidence, const Group& group, std::span<const CopySide> copies, FaultList& faults) {
    CopyJudge judge(evidence, group, faults);
    const bool sawTheEnd = group.wholeStretches > group.furthest->meetings.size();
    for (std::size_t i = 0; i < copies.size(); ++i) {
        const CopySide& copy = copies[i];
        // All that follows such a copy races with it, and has the same cause.
        if (!copy.awaited && sawTheEnd && copy.writes)
            faults.add({.kind = twin::FaultKind::NeverAwaited, .place = copy.first.place, .item = group.items.front().column.item});
        if (!copy.awaited)
            continue;
        judge.judgeAccesses(copy);
        for (std::size_t later = i + 1; later < copies.size() && copies[later].begun < *copy.awaited; ++later)
            if (copies[later].begun != copy.begun)
                judge.judgePair(copy, copies[later]);
    }
}

} // namespace clscope::judges
