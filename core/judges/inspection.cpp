#include "core/judges/inspection.h"

#include "core/judges/barriers.h"
#include "core/judges/races.h"
#include "core/judges/unwritten.h"

namespace clscope::judges {
namespace {

void judgeWriteOnlyReads(const Evidence& evidence, const WorkItem& item, FaultList& faults) {
    for (const Step& step : item.steps) {
        const ArgumentMemory* argument = evidence.argumentOf(step.object);
        const bool reads =
            step.role == Role::CopySource || evidence.probeAt(step.place).is(twin::Probe::Reads);
        if (argument && argument->isWriteOnly && reads)
            faults.add({.kind = twin::FaultKind::WriteOnlyRead,
                        .place = step.place,
                        .object = step.object,
                        .item = item.column.item,
                        .value = static_cast<std::int64_t>(step.offset)});
    }
}

} // namespace

Reach inspect(const Evidence& evidence, const twin::Log& log, FaultList& faults) {
    Reach reach;
    RaceJudge races(evidence, faults);
    UnwrittenJudge unwritten(evidence, faults);
    const bool hasWriteOnly = std::ranges::any_of(evidence.arguments, &ArgumentMemory::isWriteOnly);
    const auto judgeGroup = [&](const Group& group) {
        const std::vector<CopySide> copies = copiesOf(evidence, group);
        judgeBarriers(evidence, group, faults);
        judgeCopies(evidence, group, copies, faults);
        races.addGroup(group, copies);
        unwritten.addGroup(group, copies);
        for (const WorkItem& item : group.items) {
            if (hasWriteOnly)
                judgeWriteOnlyReads(evidence, item, faults);
            reach.mostSteps = std::max(reach.mostSteps, item.column.steps);
            reach.isCutOff |= item.isCutOff();
        }
        reach.items += group.items.size();
    };
    forEachGroup(evidence, log, judgeGroup, [&faults](const twin::Event& event, std::uint32_t item) {
        faults.add(faultOf(event.head, item, event.value));
    });
    if (races.needsSecondLook()) {
        forEachGroup(evidence, log,
                     [&](const Group& group) { races.revisitGroup(group, copiesOf(evidence, group)); });
        races.conclude();
    }
    reach.isCutOff |= races.overflowed();
    return reach;
}

} // namespace clscope::judges
