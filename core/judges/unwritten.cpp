#include "core/judges/unwritten.h"

#include <utility>

namespace clscope::judges {

UnwrittenJudge::UnwrittenJudge(const Evidence& evidence, FaultList& faults)
    : m_evidence(evidence), m_faults(faults) {
    constexpr std::uint64_t largest = 64 << 20;
    for (std::uint32_t object = 0; object < evidence.twin.objects.size(); ++object) {
        const bool isFollowed =
            evidence.twin.objects[object].startsUnwritten && evidence.bytesOf(object) <= largest;
        m_spaces.push_back(isFollowed ? std::optional(evidence.twin.objects[object].space) : std::nullopt);
        m_spoilers.emplace_back();
        m_marks.emplace_back(isFollowed ? evidence.bytesOf(object) : 0);
    }
}

template <typename Visit>
void UnwrittenJudge::forEachMark(const Step& step, Visit visit) {
    Marks& marks = m_marks[step.object];
    const std::uint64_t size = m_evidence.siteAt(step.place).bytes;
    const std::uint16_t lanes = m_evidence.probeAt(step.place).lanes;
    for (std::uint64_t byte = 0; byte < size && step.offset + byte < marks.size(); ++byte)
        if (lanes == twin::Probe::allLanes || lanes >> byte * 16 / size & 1)
            visit(marks[step.offset + byte], byte);
}

/// The offset of the byte that makes a read one of unwritten memory. Updates and the work-item `ignored` do
/// not count as writers, unless that is `unwritten`.
std::optional<std::uint64_t> UnwrittenJudge::firstMissing(const Step& step, std::uint16_t ignored) {
    const std::uint64_t needed = m_evidence.probeAt(step.place).neededBytes;
    std::optional<std::uint64_t> first, firstNeeded;
    bool anyIsWritten = false;
    forEachMark(step, [&](std::uint16_t mark, std::uint64_t byte) {
        const bool isWritten =
            mark != unwritten && (ignored == unwritten || (mark >= copied && mark != ignored));
        anyIsWritten |= isWritten;
        if (!isWritten && !first)
            first = step.offset + byte;
        if (!isWritten && !firstNeeded && byte < 64 && needed >> byte & 1)
            firstNeeded = step.offset + byte;
    });
    return anyIsWritten ? firstNeeded : first;
}

bool UnwrittenJudge::make(const Step& step, const WorkItem& item) {
    const twin::Probe& probe = m_evidence.probeAt(step.place);
    const bool reads = probe.is(twin::Probe::Reads), writes = probe.is(twin::Probe::Writes);
    const bool isUsed = reads && !probe.is(twin::Probe::IsResultUnused),
               isMissing = reads && firstMissing(step, unwritten);
    // An atomic on unwritten memory is the mistake, but only once something uses what it has left.
    std::optional<Read>& spoiler = m_spoilers[step.object];
    if (isMissing && writes && !isUsed && !spoiler)
        spoiler = {&step, &item};
    const std::uint16_t own = !reads                 ? firstStorer + item.column.inGroup
                              : isMissing && !isUsed ? spoilt
                                                     : updated;
    if (writes || (isUsed && spoiler))
        forEachMark(step, [&](std::uint16_t& mark, std::uint64_t) {
            if (mark == spoilt && isUsed && spoiler)
                m_doubtful.push_back(*std::exchange(spoiler, {}));
            if (writes && (mark == unwritten || (!reads && mark < copied)))
                mark = own;
        });
    return isMissing && isUsed;
}

void UnwrittenJudge::report(const Read& read, std::uint64_t offset) {
    m_faults.add({.kind = twin::FaultKind::Unwritten,
                  .place = read.step->place,
                  .object = read.step->object,
                  .item = read.item->column.item,
                  .value = static_cast<std::int64_t>(offset)});
}

void UnwrittenJudge::judgePrivate(const WorkItem& item) {
    for (const Step& step : item.steps) {
        if (!follows(step, twin::Space::Private))
            continue;
        if (step.role == Role::Declaration)
            std::ranges::fill(m_marks[step.object], unwritten);
        else if (make(step, item))
            report({&step, &item}, firstMissing(step, unwritten).value_or(step.offset));
    }
}

/// A read that another work-item's store in the same stretch may precede is a race or is in lockstep, and no
/// more.
void UnwrittenJudge::judgeLocal(const Group& group, std::span<const CopySide> copies) {
    for (std::size_t object = 0; object < m_marks.size(); ++object)
        if (m_spaces[object] == twin::Space::Local)
            std::ranges::fill(m_marks[object], unwritten);
    m_doubtful.clear();
    m_spoilers.assign(m_marks.size(), {});
    for (std::size_t stretch = 0; stretch < group.wholeStretches; ++stretch) {
        for (; !copies.empty() && copies.front().begun <= stretch; copies = copies.subspan(1))
            if (const CopySide& copy = copies.front(); copy.writes && follows(copy.first, twin::Space::Local))
                std::fill_n(m_marks[copy.first.object].begin() + (copy.count == 0 ? 0 : copy.first.offset),
                            copy.count * copy.bytes, copied);
        for (const WorkItem& item : group.items) {
            for (const Step& step : item.stretch(stretch)) {
                if (step.role == Role::Access && step.object == twin::unknownObject)
                    return; // It may have written any of them.
                if (step.role == Role::Access && follows(step, twin::Space::Local) && make(step, item))
                    m_doubtful.push_back({&step, &item});
            }
        }
        if (stretch + 1 < group.stretches && !group.fences(stretch, twin::LocalFence))
            continue;
        for (const Read& read : std::exchange(m_doubtful, {}))
            if (const auto offset = firstMissing(*read.step, firstStorer + read.item->column.inGroup))
                report(read, *offset);
    }
}

void UnwrittenJudge::addGroup(const Group& group, std::span<const CopySide> copies) {
    if (std::ranges::count(m_spaces, twin::Space::Private) > 0)
        for (const WorkItem& item : group.items)
            judgePrivate(item);
    if (std::ranges::count(m_spaces, twin::Space::Local) > 0)
        judgeLocal(group, copies);
}

} // namespace clscope::judges
