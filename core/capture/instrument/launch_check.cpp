#include "core/capture/instrument/launch_check.h"

#include "core/capture/instrument/budget.h"
#include "core/capture/instrument/records.h"
#include "core/capture/instrument/written_map.h"
#include "core/capture/thread_log.h"

namespace clscope::capture {
namespace {

using twin::FaultKind;

Nanoseconds timeOfThisThread() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

} // namespace

bool LaunchCheck::fetchLog(SideCommands& side, cl_mem log, Word rows) {
    m_eventCount = std::min<Word>(rows, setup.rows - 1) * setup.columns;
    m_events = std::make_shared_for_overwrite<twin::Event[]>(m_eventCount);
    side.keepAlive(m_events);
    const bool fetches = bool(side.add([&](cl_command_queue on, auto... events) {
        return driver.clEnqueueReadBuffer(on, log, CL_FALSE, 0, m_eventCount * sizeof(twin::Event),
                                          m_events.get(), events...);
    }));
    m_eventCount = fetches ? m_eventCount : 0;
    return fetches;
}

void LaunchCheck::addReport(const twin::Report& report) {
    faults.add(report);
    m_flags |= report.flags;
    m_read |= report.read;
    m_written |= report.written;
    if (report.flags & twin::Report::StrayPointer)
        for (const auto& map : maps)
            map->addAll();
}

bool LaunchCheck::hasStoppedSomething() const {
    return (m_flags & (twin::Report::StrayWrite | twin::Report::Full)) ||
           faults.has({FaultKind::OutOfBounds, FaultKind::Misaligned, FaultKind::OutsideImage,
                       FaultKind::Divergence, FaultKind::UnequalArguments}) ||
           faults.has({twin->target() == twin::Target::Cpu ? FaultKind::Undefined : FaultKind::Underaligned});
}

void LaunchCheck::judge() {
    if (m_eventCount > 0) {
        const Nanoseconds start = timeOfThisThread();
        m_reach = judges::inspect({twin->tables(), arguments}, log(), faults);
        history->noteSteps(m_reach.mostSteps);
        settleBudget(paid, m_eventCount, timeOfThisThread() - start, isSample);
        m_events = nullptr;
        m_eventCount = 0;
    }
    if (faults.has({FaultKind::Race, FaultKind::Unwritten, FaultKind::NeverAwaited, FaultKind::Overflow}))
        history->hasUndefinedResults = true;
}

Word LaunchCheck::limits() const {
    const bool sawAll = m_reach.items >= items || (standsForAll && m_reach.items > 0);
    const bool skipsHugeBuffer = std::ranges::any_of(arguments, [](const judges::ArgumentMemory& memory) {
        return memory.bytes > twin::Event::offset.largest();
    });
    return (settings.inspectedGroups == twin::Groups::None ? session::NoGroups
            : sawAll                                       ? 0
                                                           : session::SomeGroups) |
           (m_reach.isCutOff || (skipsHugeBuffer && m_reach.items > 0) ? session::SomeAccesses : 0) |
           (m_flags & twin::Report::Full ? session::SomeFaults : 0) |
           (wasRehearsed || twin->wasCompared || hasStoppedSomething() ? 0 : session::NotCompared);
}

void LaunchCheck::record() const {
    const twin::Twin& tables = twin->tables();
    session::LaunchChecks launch{.limits = limits(), .didRead = m_read, .didWrite = m_written};
    launch.inspectedItems = standsForAll && m_reach.items > 0 ? items : std::min(m_reach.items, items);
    for (std::size_t i = 0; i < std::min<std::size_t>(tables.uses.size(), 64); ++i) {
        // Where every work-item has told which arguments it used, the others were not.
        const bool isKnown = m_reach.items >= items && tables.uses[i].isInspected && i < 32;
        launch.mayRead |= Word{tables.uses[i].reads && (!isKnown || m_read >> i & 1)} << i;
        launch.mayWrite |= Word{tables.uses[i].writes && (!isKnown || m_written >> i & 1)} << i;
    }
    if (!onlyWatchesFloats)
        ThreadLog::current().record(session::CheckedLaunch{token, step, launch});
    for (const twin::Fault& mismatch : mismatches)
        recordFault(token, step, mismatch);
    for (twin::Fault& fault : faults.describe({tables, arguments}))
        recordFault(token, step, std::move(fault));
}

} // namespace clscope::capture
