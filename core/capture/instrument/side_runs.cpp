#include "core/capture/instrument/side_runs.h"

#include "core/capture/instrument/copies.h"
#include "core/capture/instrument/waiting.h"
#include "core/judges/choice.h"

namespace clscope::capture {
namespace {

using twin::Extent, twin::Setup;

/// Gives each argument that may be written a map of owners, which those in one buffer share. False if one
/// can't have it.
bool addOwners(CheckedLaunch& launch, const TwinKernel& twin, std::vector<ArgumentExtent>& extents,
               SideCommands& side) {
    std::map<const Tracked*, cl_mem> owners;
    for (std::size_t i = 0; i < extents.size(); ++i) {
        extents[i].flags |= launch.extents[i].flags & Extent::isLogged.holding(1);
        const TrackedPointer& object = launch.launch.arguments[i].object;
        const twin::ParameterUse& use = twin.tables().uses[i];
        if (!launch.isWritten(twin.tables(), i) || object->kind == ObjectKind::Image ||
            (!use.reads && !use.writes))
            continue;
        const Word origin = object->origin / Extent::originUnit, bytes = (object->root().size + 15) / 16 * 16;
        if (!twin.takesMapOf(i) || extents[i].allocation != 0 || object->origin % Extent::originUnit != 0 ||
            origin > Extent::origin.largest())
            return false;
        cl_mem& map = owners[&object->root()];
        if (!map) {
            map = launch.borrow(bytes);
            if (!map || !side.fill({map, 0}, bytes, 0))
                return false;
        }
        extents[i].map = map;
        extents[i].flags |= Extent::isMapped.holding(1) | Extent::origin.holding(origin);
    }
    return true;
}

std::shared_ptr<TwinKernel> summarizingTwin(const CheckedLaunch& launch) {
    ProgramTwins::Order order = launch.orderFor(twin::Purpose::Summarize);
    order.sharesMemory = false;
    for (std::size_t i = 0; i < launch.extents.size(); ++i)
        order.sharesMemory |= !launch.tables().uses[i].writes && Extent::isLogged.in(launch.extents[i].flags);
    return launch.build->twinFor(order);
}

std::vector<twin::GroupSummary> summarize(CheckedLaunch& launch, TwinKernel& twin, Word groups,
                                          SideCommands& side) {
    Copies copies(launch, twin.tables());
    std::vector<ArgumentExtent> extents = launch.extentsFor(twin);
    const Word bytes = groups * sizeof(twin::GroupSummary);
    const ReportPlace report = launch.checks->nextReport();
    cl_mem summaries = launch.borrow(bytes);
    if (!report.state || !summaries || copies.allocate() || !awaitTurn(side, summaries) ||
        !side.fill({summaries, 0}, bytes, 0) || !addOwners(launch, twin, extents, side))
        return {};
    extents = copies.moved(extents);
    for (const std::uint32_t mode : {+Setup::Beside, Setup::Beside | Setup::ReadsOwners})
        if (!copies.fill(side) || !launch.addRun(side, twin,
                                                 {copies.values(),
                                                  extents,
                                                  report.state.get(),
                                                  summaries,
                                                  {.report = report.offset, .mode = mode}}))
            return {};
    const auto fetched = std::make_shared<std::vector<twin::GroupSummary>>(groups);
    side.keepAlive(fetched);
    const auto read = [&](cl_command_queue on, auto... events) {
        return driver.clEnqueueReadBuffer(on, summaries, CL_FALSE, 0, bytes, fetched->data(), events...);
    };
    return side.add(read) && awaitSideCommands(side) ? std::move(*fetched)
                                                     : std::vector<twin::GroupSummary>();
}

} // namespace

void watchFloatsBeside(CheckedLaunch& launch, SideCommands& side) {
    const std::shared_ptr<TwinKernel> twin = launch.build->twinFor(launch.orderFor(twin::Purpose::Watch));
    if (launch.problemOf(twin) || twin->tables().behaviour.usesVariables ||
        std::ranges::count(twin->tables().sites, twin::Site::Kind::Arithmetic, &twin::Site::kind) == 0)
        return;
    Copies copies(launch, twin->tables());
    const ReportPlace report = launch.checks->nextReport();
    if (!report.state || copies.allocate() || !copies.fill(side))
        return;
    const std::vector<ArgumentExtent> extents = copies.moved(launch.extentsFor(*twin));
    if (!launch.addRun(side, *twin,
                       {copies.values(),
                        extents,
                        report.state.get(),
                        nullptr,
                        {.report = report.offset, .mode = Setup::Beside}}))
        return;
    const auto check = std::make_shared<LaunchCheck>();
    check->token = launch.check->token;
    check->twin = twin;
    check->history = launch.check->history;
    check->onlyWatchesFloats = true;
    QueueChecks::add(launch.checks, check, report, side.latest());
}

void chooseGroupsBySummary(CheckedLaunch& launch, SideCommands& side) {
    constexpr Word quickEvents = 1 << 21, mostEvents = 1 << 26, usualGroup = 256;
    const twin::Behaviour& behaviour = launch.tables().behaviour;
    const api::Grid& grid = launch.grid;
    if ((launch.isLogWhole && launch.plan.events() <= quickEvents) || behaviour.usesVariables ||
        grid.workItems() >= 1U << 30 || (grid.local.empty() && behaviour.observesGroups))
        return;
    if (grid.local.empty()) { // The kernel can't tell, and the groups must be known.
        std::vector<Word> size(grid.global.size(), 1);
        for (size[0] = std::min(usualGroup, launch.checks->traits.mostGroupItems);
             grid.global[0] % size[0] != 0;)
            --size[0];
        launch.setLocalSize(size);
    }
    Word groups = 1;
    for (std::size_t axis = 0; axis < grid.global.size(); ++axis)
        groups *= (grid.global[axis] + grid.local[axis] - 1) / grid.local[axis];
    const std::shared_ptr<TwinKernel> twin = groups > 1 ? summarizingTwin(launch) : nullptr;
    const std::vector<twin::GroupSummary> summaries =
        launch.problemOf(twin) ? std::vector<twin::GroupSummary>() : summarize(launch, *twin, groups, side);
    if (summaries.empty())
        return;

    const Word events = std::min(mostEvents, launch.checks->traits.largestBuffer / 2 / sizeof(twin::Event));
    const judges::Choice choice = judges::chooseGroups(summaries, grid.groupItems(), events);
    if (!choice.standsForAll && launch.isLogWhole)
        return;
    // The inspecting twin also logs the reads of what is unwritten, which a summary does not count.
    constexpr Word moreSteps = 64;
    Setup plan{.columns = static_cast<std::uint32_t>(choice.groups.size() * grid.groupItems()),
               .mode = Setup::ListsGroups};
    plan.rows = std::min<Word>(choice.mostSteps + moreSteps, std::max<Word>(events / plan.columns, 3));
    const auto list = std::make_shared<std::vector<cl_uint>>(groups);
    for (std::size_t i = 0; i < choice.groups.size(); ++i)
        (*list)[choice.groups[i]] = i * grid.groupItems() + 1;
    const Word logBytes = plan.events() * sizeof(twin::Event);
    cl_mem log = launch.borrow(logBytes + groups * sizeof(cl_uint));
    side.keepAlive(list);
    if (!log ||
        !side.write({log, logBytes}, {reinterpret_cast<const char*>(list->data()), groups * sizeof(cl_uint)}))
        return;
    launch.plan = plan;
    launch.log = log;
    launch.check->standsForAll = choice.standsForAll;
}

} // namespace clscope::capture
