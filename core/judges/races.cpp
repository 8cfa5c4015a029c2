#include "core/judges/races.h"

#include <bit>
#include <unordered_map>
#include <utility>

namespace clscope::judges {

using twin::Probe;
using twin::Space;

RaceJudge::RaceJudge(const Evidence& evidence, FaultList& faults) : m_evidence(evidence), m_faults(faults) {
    for (std::uint32_t place = 0; place < evidence.twin.places.size(); ++place) {
        const Probe& probe = evidence.probeAt(place);
        m_accesses.push_back({evidence.siteAt(place).bytes, probe.lanes,
                              probe.is(Probe::Writes) || probe.role == Role::CopyTarget,
                              !probe.is(Probe::IsAtomic) || probe.is(Probe::HasGroupScope)});
    }
    constexpr unsigned bitsOfObject = 42;
    for (std::uint32_t object = 0; object < evidence.twin.objects.size(); ++object) {
        const Space space = evidence.twin.objects[object].space;
        const ArgumentMemory* argument = space == Space::Local ? nullptr : evidence.argumentOf(object);
        const std::uint64_t range =
            argument ? argument->allocation : twin::Event::object.largest() + 1 + object;
        m_memory.push_back({space == Space::Constant ? Space::Global : space,
                            (range << bitsOfObject) + (argument ? argument->origin : 0)});
    }
}

/// Calls `visit(item, step, stretch, word, bytes)` for the accesses of some stretches, one work-item after
/// another.
template <typename Visit>
void RaceJudge::forEachTouch(const Group& group, std::size_t from, std::size_t to, Space space,
                             Visit visit) const {
    for (const WorkItem& item : group.items) {
        for (std::size_t stretch = from; stretch < to; ++stretch) {
            for (const Step& step : item.stretch(stretch)) {
                if (step.role != Role::Access || m_memory[step.object].space != space)
                    continue;
                const Access& access = m_accesses[step.place];
                forEachWord(
                    m_memory[step.object].firstByte + step.offset, access.bytes, access.lanes,
                    [&](std::uint64_t word, unsigned bytes) { visit(item, step, stretch, word, bytes); });
            }
        }
    }
}

/// Calls `visit(copy, word, bytes)` for the global memory of a group's copies.
template <typename Visit>
void RaceJudge::forEachCopiedWord(std::span<const CopySide> copies, Visit visit) const {
    for (const CopySide& copy : copies) {
        const Memory& memory = m_memory[copy.first.object];
        for (std::uint64_t index = 0; memory.space == Space::Global && index < copy.count; ++index)
            forEachWord(memory.firstByte + copy.first.offset + index * copy.step, copy.bytes, Probe::allLanes,
                        [&](std::uint64_t word, unsigned bytes) { visit(copy, word, bytes); });
    }
}

void RaceJudge::addGroup(const Group& group, std::span<const CopySide> copies) {
    const auto addTo = [this](Sharing& sharing) {
        return [&](const WorkItem& item, const Step& step, std::size_t, std::uint64_t word, unsigned bytes) {
            sharing.add(word, bytes, item.column.item, m_accesses[step.place].writes,
                        m_accesses[step.place].isPlain);
        };
    };
    forEachTouch(group, 0, group.stretches, Space::Global, addTo(m_global));
    forEachCopiedWord(copies, [&](const CopySide& copy, std::uint64_t word, unsigned bytes) {
        m_global.add(word, bytes, group.items.front().column.item, copy.writes, true);
    });
    for (std::size_t from = 0, to = 1; from < group.stretches; ++to) {
        if (to < group.stretches && !group.fences(to - 1, twin::LocalFence))
            continue;
        m_local.clear();
        forEachTouch(group, from, to, Space::Local, addTo(m_local));
        if (m_local.anyIsContested()) {
            collect(group, from, to, Space::Local, m_local);
            compareTouches();
        }
        from = to;
    }
}

void RaceJudge::revisitGroup(const Group& group, std::span<const CopySide> copies) {
    collect(group, 0, group.stretches, Space::Global, m_global);
    forEachCopiedWord(copies, [&](const CopySide& copy, std::uint64_t word, unsigned bytes) {
        if (m_global.isContested(word) && hasRoom())
            m_touches.push_back({.word = word,
                                 .step = copy.first,
                                 .item = group.items.front().column.item,
                                 .group = group.number,
                                 .bytes = static_cast<std::uint8_t>(bytes),
                                 .isCopy = true});
    });
}

bool RaceJudge::hasRoom() {
    constexpr std::size_t mostTouches = 4 << 20;
    m_overflowed |= m_touches.size() >= mostTouches;
    return m_touches.size() < mostTouches;
}

void RaceJudge::collect(const Group& group, std::size_t from, std::size_t to, Space space, Sharing& sharing) {
    // What all work-items share in each stretch.
    std::vector<Touch> shared(to - from, {.group = group.number});
    for (std::size_t stretch = std::max<std::size_t>(from, 1); stretch < to; ++stretch) {
        Touch& touch = shared[stretch - from] = shared[stretch - from - (stretch > from)];
        touch.fences +=
            group.fences(stretch - 1, space == Space::Local ? twin::LocalFence : twin::GlobalFence);
        if (group.meeting(stretch - 1).role == Role::Barrier) {
            ++touch.barriers;
            touch.lastBarrier = group.meeting(stretch - 1).place;
        }
    }
    const WorkItem* latest = nullptr;
    const Step* counted = nullptr;
    std::uint32_t subGroup = 0, subGroupBarriers = 0;
    const auto isSubGroupBarrier = [](const Step& step) { return step.role == Role::SubGroupBarrier; };
    forEachTouch(
        group, from, to, space,
        [&](const WorkItem& item, const Step& step, std::size_t stretch, std::uint64_t word, unsigned bytes) {
            if (!sharing.isContested(word) || !hasRoom())
                return;
            if (latest != &item) {
                latest = &item;
                counted = item.stretch(from).data();
                const Step* end = to <= item.meetings.size() ? &item.steps[item.meetings[to - 1]]
                                                             : item.steps.data() + item.steps.size();
                const Step* barrier = std::find_if(counted, end, isSubGroupBarrier);
                subGroup = barrier == end ? ~item.column.inGroup : barrier->value;
                subGroupBarriers = 0;
            }
            subGroupBarriers += std::count_if(std::exchange(counted, &step), &step, isSubGroupBarrier);
            Touch& touch = m_touches.emplace_back(shared[stretch - from]);
            touch.word = word;
            touch.step = step;
            touch.item = item.column.item;
            touch.inGroup = item.column.inGroup;
            touch.subGroup = subGroup;
            touch.subGroupBarriers = subGroupBarriers;
            touch.position = &step - item.stretch(stretch).data();
            touch.bytes = bytes;
        });
}

/// By word, and then by what orders them. Most words have many touches, which come in that order already.
std::vector<const RaceJudge::Touch*> RaceJudge::touchesInOrder() const {
    std::unordered_map<std::uint64_t, std::size_t> ends;
    for (const Touch& touch : m_touches)
        ++ends[touch.word];
    std::vector<std::pair<std::uint64_t, std::size_t>> words(ends.begin(), ends.end());
    std::ranges::sort(words);
    for (std::size_t start = 0; const auto& [word, count] : words)
        ends[word] = std::exchange(start, start + count);
    std::vector<const Touch*> order(m_touches.size());
    for (const Touch& touch : m_touches)
        order[ends[touch.word]++] = &touch;

    const auto timeOf = [](const Touch* touch) {
        return std::tuple(touch->group, touch->fences, touch->subGroupBarriers);
    };
    for (std::size_t start = 0; const auto& [word, count] : words)
        if (const auto run = std::span(order).subspan(std::exchange(start, start + count), count);
            !std::ranges::is_sorted(run, {}, timeOf))
            std::ranges::stable_sort(run, {}, timeOf);
    return order;
}

/// Comparing all pairs would be quadratic where a whole launch meets in one word. So each access is compared,
/// for each place and set of bytes, with the first access there, the latest, and the latest of another
/// work-item.
void RaceJudge::compareTouches() {
    std::vector<std::array<const Touch*, 3>> earlier;
    for (const Touch* each : touchesInOrder()) {
        const Touch& touch = *each;
        if (!earlier.empty() && earlier[0][0]->word != touch.word)
            earlier.clear();
        for (const auto& [first, another, latest] : earlier) {
            compare(touch, *first);
            if (another != first)
                compare(touch, *another);
            if (latest != another)
                compare(touch, *latest);
        }
        const auto own = std::ranges::find_if(earlier, [&touch](const auto& kept) {
            return kept[0]->step.place == touch.step.place && kept[0]->bytes == touch.bytes;
        });
        if (own == earlier.end())
            earlier.push_back({&touch, &touch, &touch});
        else
            *own = {(*own)[0], (*own)[(*own)[2]->item != touch.item ? 2 : 1], &touch};
    }
    m_touches.clear();
}

void RaceJudge::compare(const Touch& one, const Touch& other) {
    if (one.item == other.item || (one.bytes & other.bytes) == 0 ||
        (!m_accesses[one.step.place].writes && !m_accesses[other.step.place].writes))
        return;
    const std::optional<std::uint8_t> traits = traitsOfRace(one, other);
    if (!traits)
        return;
    const auto store = [this](const Touch& touch) {
        return std::tuple(m_memory[touch.step.object].firstByte + touch.step.offset,
                          m_accesses[touch.step.place].bytes, m_accesses[touch.step.place].lanes,
                          touch.step.value);
    };
    const bool agree = m_evidence.probeAt(one.step.place).is(Probe::HasValue) &&
                       m_evidence.probeAt(other.step.place).is(Probe::HasValue) && store(one) == store(other);
    // The sentence is easiest to follow if it begins with the reader.
    const bool swaps = m_accesses[one.step.place].writes && !m_accesses[other.step.place].writes;
    const Touch &first = swaps ? other : one, &second = swaps ? one : other;
    const std::uint64_t byte = 4 * one.word + std::countr_zero<unsigned>(one.bytes & other.bytes);
    m_faults.add({.kind = agree ? twin::FaultKind::SameValue : twin::FaultKind::Race,
                  .place = first.step.place,
                  .otherPlace = second.step.place,
                  .object = first.step.object,
                  .item = first.item,
                  .otherItem = second.item,
                  .value = static_cast<std::int64_t>(byte - m_memory[first.step.object].firstByte),
                  .raceTraits = *traits,
                  .stretch = std::uint64_t{one.lastBarrier + 1} + 1});
}

/// None if they are in order.
std::optional<std::uint8_t> RaceJudge::traitsOfRace(const Touch& one, const Touch& other) const {
    const Probe &mine = m_evidence.probeAt(one.step.place), &theirs = m_evidence.probeAt(other.step.place);
    const bool areAtomic = mine.is(Probe::IsAtomic) && theirs.is(Probe::IsAtomic);
    if (areAtomic && one.group != other.group &&
        (mine.is(Probe::HasGroupScope) || theirs.is(Probe::HasGroupScope)))
        return twin::AcrossGroups | twin::OutOfScope;
    if (areAtomic || (mine.is(Probe::Releases) && theirs.is(Probe::Acquires)) ||
        (theirs.is(Probe::Releases) && mine.is(Probe::Acquires)))
        return std::nullopt;
    if (one.group != other.group)
        return twin::AcrossGroups;
    // judgeCopies() has the races of a group with its own copies.
    if (one.isCopy || other.isCopy || one.fences != other.fences ||
        (one.subGroup == other.subGroup && one.subGroupBarriers != other.subGroupBarriers))
        return std::nullopt;
    return one.barriers != other.barriers ? std::uint8_t{twin::AcrossBarrier} : lockstepOf(one, other);
}

std::uint8_t RaceJudge::lockstepOf(const Touch& one, const Touch& other) const {
    const Probe &mine = m_evidence.probeAt(one.step.place), &theirs = m_evidence.probeAt(other.step.place);
    const bool areKeptInOrder = (mine.is(Probe::PrecedesFence) && theirs.is(Probe::FollowsFence)) ||
                                (theirs.is(Probe::PrecedesFence) && mine.is(Probe::FollowsFence)) ||
                                mine.is(Probe::IsVolatile) || theirs.is(Probe::IsVolatile);
    const bool areAtOnce = one.step.place == other.step.place && one.position == other.position;
    if (!areKeptInOrder || areAtOnce || one.inGroup / 64 != other.inGroup / 64)
        return 0;
    return one.inGroup / 32 == other.inGroup / 32 ? twin::InLockstepOf32 : twin::InLockstepOf64;
}

} // namespace clscope::judges
