#include "core/judges/group.h"

namespace clscope::judges {
namespace {

void findStretches(Group& group) {
    group.furthest = &*std::ranges::max_element(group.items, {},
                                                [](const WorkItem& item) { return item.meetings.size(); });
    const std::size_t meetings = group.furthest->meetings.size();
    group.stretches = group.wholeStretches = meetings + 1;
    for (const WorkItem& item : group.items) {
        std::size_t shared = 0;
        while (shared < item.meetings.size() &&
               item.steps[item.meetings[shared]].place == group.meeting(shared).place)
            ++shared;
        if (shared < item.meetings.size() || (shared < meetings && !item.isCutOff()))
            group.stretches = std::min(group.stretches, shared);
        if (item.isCutOff())
            group.wholeStretches = std::min(group.wholeStretches, shared);
    }
    group.wholeStretches = std::min(group.wholeStretches, group.stretches);
}

/// The fault that comes with the event of an access.
twin::Event unwrittenReadAt(const twin::Event& access) {
    using twin::Event;
    return {Event::place.holding(Event::place.in(access.head)) |
                Event::object.holding(Event::object.in(access.head)) |
                Event::kind.holding(static_cast<std::uint64_t>(twin::FaultKind::Unwritten)),
            Event::offset.in(access.head)};
}

} // namespace

std::span<const Step> WorkItem::stretch(std::size_t index) const {
    if (index > meetings.size())
        return {};
    return {steps.begin() + (index == 0 ? 0 : meetings[index - 1] + 1),
            index < meetings.size() ? steps.begin() + meetings[index] : steps.end()};
}

void forEachGroup(const Evidence& evidence, const twin::Log& log,
                  const std::function<void(const Group&)>& visit,
                  const std::function<void(const twin::Event&, std::uint32_t item)>& fault) {
    using twin::Event;
    const twin::Twin& twin = evidence.twin;
    std::vector<Role> roles;
    roles.reserve(twin.places.size());
    for (const twin::Place& place : twin.places)
        roles.push_back(twin.probes[place.site].role);

    Group group;
    std::vector<std::uint32_t> columns;
    for (std::uint32_t next = 0; next < log.setup.columns;) {
        const std::optional<twin::Log::Column> first = log.column(next);
        if (!first) {
            ++next;
            continue;
        }
        // The last group of a launch may have fewer work-items than columns.
        const std::uint64_t end =
            std::uint64_t{next} +
            std::max(first->groupItems - std::min(first->inGroup, first->groupItems), 1U);
        std::uint32_t rows = 0;
        for (columns.clear(); next < std::min<std::uint64_t>(end, log.setup.columns); ++next)
            if (log.column(next))
                columns.push_back(next);
        group.items.resize(columns.size());
        for (std::size_t i = 0; i < columns.size(); ++i) {
            WorkItem& item = group.items[i];
            item.column = *log.column(columns[i]);
            item.steps.clear();
            item.meetings.clear();
            rows = std::max(rows, item.column.kept);
        }
        for (std::uint32_t row = 0; row < rows; ++row) {
            for (std::size_t i = 0; i < columns.size(); ++i) {
                WorkItem& item = group.items[i];
                if (row >= item.column.kept)
                    continue;
                const Event& event = log.event(columns[i], row);
                const auto place = static_cast<std::uint32_t>(Event::place.in(event.head));
                const auto object = static_cast<std::uint16_t>(Event::object.in(event.head));
                if (Event::isFault.in(event.head) && fault)
                    fault(event, item.column.item);
                if (Event::isUnwritten.in(event.head) && fault)
                    fault(unwrittenReadAt(event), item.column.item);
                if (Event::isFault.in(event.head) || place >= roles.size() || object >= twin.objects.size())
                    continue;
                const Step& step = item.steps.emplace_back(
                    Step{place, object, roles[place], Event::offset.in(event.head), event.value});
                if (step.isMeeting())
                    item.meetings.push_back(item.steps.size() - 1);
            }
        }
        findStretches(group);
        visit(group);
        ++group.number;
    }
}

} // namespace clscope::judges
