#include "core/judges/barriers.h"

// Divergence is watched at conditions. PoCL sends a whole group the way of its first work-item, so counting
// barriers would show nothing. A twin logs each condition that can differ within a group and decides on a
// barrier, and the judge asks whether its value leads to where the work-item came next.

namespace clscope::judges {
namespace {

using twin::FaultKind;

class BarrierJudge {
public:
    BarrierJudge(const Evidence& evidence, const Group& group, FaultList& faults)
        : m_evidence(evidence), m_group(group), m_faults(faults) {}

    void judge() {
        for (const WorkItem& item : m_group.items) {
            compare(item, *m_group.furthest, [](const Step& step) { return step.isMeeting(); });
            compareArguments(item);
            if (m_evidence.twin.behaviour.mayDiverge)
                findForcedWays(item);
        }
        compareSubGroups();
    }

private:
    bool isOfSubGroup(const Step& step) const {
        return (step.role == Role::SubGroupBarrier || step.role == Role::SubGroupCollective) &&
               !m_evidence.probeAt(step.place).is(twin::Probe::IsAssembly);
    }

    void report(std::uint32_t meeting, std::uint32_t condition, const WorkItem& one, const WorkItem& other) {
        const auto [first, second] = std::minmax(one.column.item, other.column.item);
        m_faults.add({.kind = FaultKind::Divergence,
                      .place = meeting,
                      .otherPlace = condition,
                      .item = second,
                      .otherItem = first});
    }

    /// Both must make the same steps of those that `matter`.
    template <typename Test>
    void compare(const WorkItem& one, const WorkItem& other, Test matters) {
        auto mine = one.steps.begin(), theirs = other.steps.begin();
        for (;; ++mine, ++theirs) {
            const auto myStart = mine, theirStart = theirs;
            mine = std::find_if(mine, one.steps.end(), matters);
            theirs = std::find_if(theirs, other.steps.end(), matters);
            const bool iEnd = mine == one.steps.end(), theyEnd = theirs == other.steps.end();
            if ((iEnd && (theyEnd || one.isCutOff())) || (theyEnd && other.isCutOff()))
                return;
            if (iEnd || theyEnd || mine->place != theirs->place) {
                const Step* condition = decidingCondition({myStart, mine}, {theirStart, theirs});
                const std::uint32_t meeting =
                    meetingUnder(condition, iEnd ? nullptr : &*mine, theyEnd ? nullptr : &*theirs);
                return report(meeting, condition ? condition->place : meeting, one, other);
            }
        }
    }

    /// Of the two meetings that came next, the one that the condition is known to decide.
    std::uint32_t meetingUnder(const Step* condition, const Step* one, const Step* other) const {
        if (!one || !other)
            return (one ? one : other)->place;
        const bool isFirst = condition && m_evidence.probeAt(condition->place).meeting ==
                                              m_evidence.twin.places[one->place].site;
        return (isFirst ? one : other)->place;
    }

    /// The latest condition that two runs of steps last left by different ways.
    const Step* decidingCondition(std::span<const Step> mine, std::span<const Step> theirs) const {
        const auto lastWays = [](std::span<const Step> steps) {
            std::map<std::uint32_t, const Step*> last;
            for (const Step& step : steps)
                if (step.role == Role::Condition)
                    last[step.place] = &step;
            return last;
        };
        const auto others = lastWays(theirs);
        const Step* found = nullptr;
        for (const auto& [place, step] : lastWays(mine))
            if (const auto other = others.find(place);
                other != others.end() && wayOf(*step) != wayOf(*other->second) && (!found || step > found))
                found = step;
        return found;
    }

    const twin::Probe::Way* wayOf(const Step& condition) const {
        const auto value = static_cast<std::int64_t>(condition.value);
        const twin::Probe::Way* taken = nullptr;
        for (const twin::Probe::Way& way : m_evidence.probeAt(condition.place).ways)
            if (way.isDefault ? !taken : way.low <= value && value <= way.high)
                taken = &way;
        return taken;
    }

    void compareArguments(const WorkItem& item) {
        const WorkItem& first = m_group.items.front();
        const std::size_t shared = std::min(
            {item.meetings.size(), first.meetings.size(), m_group.stretches - (m_group.stretches > 0)});
        for (std::size_t i = 0; i < shared; ++i) {
            const std::size_t mine = item.meetings[i], theirs = first.meetings[i];
            const bool hasSource = item.steps[mine].role == Role::CopyTarget &&
                                   mine + 1 < item.steps.size() && theirs + 1 < first.steps.size();
            if (item.steps[mine] != first.steps[theirs] ||
                (hasSource && item.steps[mine + 1] != first.steps[theirs + 1]))
                m_faults.add({.kind = FaultKind::UnequalArguments,
                              .place = item.steps[mine].place,
                              .item = item.column.item,
                              .otherItem = first.column.item});
        }
    }

    /// PoCL sends a whole group the way of its first work-item, so all meet the same barriers. There a
    /// work-item that went astray has a condition that does not lead to where it came next.
    void findForcedWays(const WorkItem& item) {
        const Step* condition = nullptr;
        const auto check = [&](std::uint32_t next) {
            const twin::Probe::Way* way = condition ? wayOf(*condition) : nullptr;
            if (way && !std::ranges::binary_search(way->next, next))
                report(placeOfMeetingUnder(*condition), condition->place, item, m_group.items.front());
        };
        for (const Step& step : item.steps) {
            if (step.role != Role::Condition && !step.isMeeting() && !isOfSubGroup(step))
                continue;
            check(m_evidence.twin.places[step.place].site);
            condition = step.role == Role::Condition ? &step : nullptr;
        }
        if (!item.isCutOff())
            check(twin::Probe::end);
    }

    /// Places are laid out call by call, so the first that fits after the start of the condition's own call
    /// is in it.
    std::uint32_t placeOfMeetingUnder(const Step& condition) const {
        const std::vector<twin::Place>& places = m_evidence.twin.places;
        std::uint32_t place = condition.place;
        while (place > 0 && places[place - 1].caller == places[condition.place].caller)
            --place;
        while (place < places.size() && places[place].site != m_evidence.probeAt(condition.place).meeting)
            ++place;
        return place < places.size() ? place : condition.place;
    }

    /// A work-item that reaches none of their functions does not tell its sub-group. It is taken to share
    /// that of its neighbours, where the sub-groups that are known show that they are runs in the order of
    /// the local ids.
    void compareSubGroups() {
        const auto matters = [this](const Step& step) { return isOfSubGroup(step); };
        std::map<std::uint64_t, const WorkItem*> firstOf;
        std::vector<const WorkItem*> silent;
        std::uint64_t size = 0;
        bool areRuns = true;
        for (const WorkItem& item : m_group.items) {
            const auto step = std::ranges::find_if(item.steps, matters);
            if (step == item.steps.end()) {
                silent.push_back(&item);
                continue;
            }
            size = std::max<std::uint64_t>(step->offset, 1);
            areRuns &= item.column.inGroup / size == step->value;
            compare(item, *firstOf.try_emplace(step->value, &item).first->second, matters);
        }
        for (const WorkItem* item : silent)
            if (size != 0 && areRuns && firstOf.contains(item->column.inGroup / size))
                compare(*item, *firstOf[item->column.inGroup / size], matters);
    }

    const Evidence& m_evidence;
    const Group& m_group;
    FaultList& m_faults;
};

} // namespace

void judgeBarriers(const Evidence& evidence, const Group& group, FaultList& faults) {
    if (evidence.twin.behaviour.observesGroups)
        BarrierJudge(evidence, group, faults).judge();
}

} // namespace clscope::judges
