#include "core/capture/instrument/checked_launch.h"

#include "core/capture/instrument/budget.h"
#include "core/capture/spare_memory.h"
#include "core/capture/thread_log.h"

#include <bit>
#include <random>

namespace clscope::capture {
namespace {

using api::Grid, twin::Extent, twin::Groups, twin::Purpose;

constexpr Word laterSampledEvents = 1 << 17, sampledEvents = 1 << 19, firstSampledEvents = 1 << 22;
constexpr Word smallLaunch = 1 << 16, largeLaunch = 1 << 20; ///< Work-items.

std::vector<twin::Fault> mismatchesOf(const twin::Twin& tables, api::Sizes global) {
    using Kind = twin::DimensionUse::Kind;
    const auto& uses = tables.dimensions;
    const auto asked = std::ranges::find_if(uses, [](const auto& use) { return use.kind >= Kind::Adapts; });
    const bool writes = std::ranges::any_of(tables.uses, &twin::ParameterUse::writes);
    std::vector<twin::Fault> faults;
    for (std::size_t axis = 0; axis < uses.size(); ++axis) {
        const Kind kind = uses[axis].kind;
        const auto add = [&](twin::FaultKind mismatch, const twin::Site& site, bool mayBeMeant) {
            faults.push_back({.kind = mismatch,
                              .site = site,
                              .value = static_cast<std::int64_t>(axis),
                              .raceTraits = mayBeMeant ? twin::dimensionMayBeMeant : std::uint8_t{0}});
        };
        // A kernel that asks for no id at all is launched many times over on purpose, as to measure it.
        if (axis < global.size() && global[axis] > 1 && kind == Kind::None && asked != uses.end())
            add(twin::FaultKind::IdleDimension, asked->site, !writes);
        else if (axis >= global.size() && kind >= Kind::Partial && Grid::productOf(global) > 1)
            add(twin::FaultKind::MissingDimension, uses[axis].site, kind == Kind::Partial || axis == 2);
    }
    return faults;
}

} // namespace

std::uint32_t nextLogSerial() {
    static std::atomic<std::uint32_t> serial = std::random_device()() | 1;
    return serial += 2;
}

bool isMilestone(Word earlierLaunches) {
    const Word number = earlierLaunches + 1;
    return number == 2 || (std::has_single_bit(number) && std::countr_zero(number) % 3 == 0);
}

twin::LaunchShape CheckedLaunch::shape() const {
    twin::LaunchShape shape{
        .items = 1, .groupItems = grid.groupItems(), .earlierLaunches = m_earlierLaunches};
    for (std::size_t axis = 0; axis < grid.global.size(); ++axis) {
        const Word side = axis < grid.local.size() ? grid.local[axis] : 1;
        shape.items *= (grid.global[axis] + side - 1) / side * side;
    }
    if (shape.groupItems == 0)
        shape.groupItems = std::min(checks->traits.mostGroupItems, shape.items);
    const twin::Twin& inspecting = m_inspecting->tables();
    constexpr Word spareEvents = 1 << 16;
    if (const Word known =
            m_history->mostSteps) // The next launch may take longer, and a little room costs little.
        shape.steps =
            !inspecting.behaviour.hasLoops
                ? std::max<Word>(known, std::min<Word>(inspecting.places.size(), spareEvents / shape.items))
                : known + std::max(known / 8, spareEvents / shape.items);
    else if (!inspecting.behaviour.hasLoops)
        shape.steps = inspecting.places.size() + 1;
    return shape;
}

bool CheckedLaunch::fillsGpu() const {
    return checks->traits.target != twin::Target::Cpu && grid.workItems() >= largeLaunch;
}

Word CheckedLaunch::mostEvents() const {
    const Word bytes =
        std::min({checks->traits.memoryBytes / 8, checks->traits.largestBuffer, spareMemory() / 2,
                  Word{settings.inspectedGroups == Groups::All ? 1024U : 256U} << 20});
    return bytes / sizeof(twin::Event) * 7 / 8; // A row has a few columns to spare.
}

std::optional<twin::Setup> CheckedLaunch::planWholeLog() const {
    return twin::planWholeLog(shape(), settings.inspectedGroups == Groups::All
                                           ? mostEvents()
                                           : std::min(mostEvents(), affordableEvents()));
}

/// A launch that is too costly to inspect whole gets a sample at its kernel's milestones, and when time has
/// been earned.
void CheckedLaunch::planLog() {
    // The budget pays for the host's time. A full GPU also runs the inspecting twin several times slower.
    constexpr Word turn = 32;
    if (fillsGpu() && settings.inspectedGroups == Groups::Sample && !isRecorded && m_earlierLaunches != 0 &&
        m_earlierLaunches != 7 && (m_earlierLaunches + 1) % turn != 0)
        return;
    const std::optional<twin::Setup> whole = planWholeLog();
    isLogWhole = whole.has_value();
    if (isRecorded) // It keeps its log for as long as its command buffer lives.
        plan = twin::planSampledLog(shape(), settings.inspectedGroups == Groups::All ? firstSampledEvents
                                                                                     : sampledEvents);
    else if (whole)
        plan = *whole;
    else if (settings.inspectedGroups == Groups::All && m_history->mostSteps != 0)
        plan = twin::planSampledLog(shape(), mostEvents());
    else if (m_earlierLaunches < 2 && grid.workItems() <= smallLaunch)
        plan = twin::planSampledLog(
            shape(),
            std::min(std::clamp(affordableEvents(), sampledEvents, firstSampledEvents), mostEvents()));
    else if (settings.inspectedGroups == Groups::All || m_earlierLaunches == 0 ||
             earnedEvents() >= sampledEvents)
        plan = twin::planSampledLog(shape(), std::min(sampledEvents, mostEvents()));
    else if (isMilestone(m_earlierLaunches))
        plan = twin::planSampledLog(shape(), std::min(laterSampledEvents, mostEvents()));
}

Problem CheckedLaunch::chooseTwin() {
    if (Problem problem = findBuild())
        return problem;
    m_history = build->historyOf(checks->device, launch.kernel->kernel->name);
    m_earlierLaunches = m_history->countLaunch();
    askForLocalSize();
    if (settings.inspectedGroups != Groups::None) {
        if (fillsGpu() && settings.inspectedGroups == Groups::Sample)
            build->twinIfReady(orderFor(Purpose::Check));
        twin = m_inspecting = build->twinFor(orderFor(Purpose::Inspect));
        if (!problemOf(twin))
            planLog();
    }
    // The inspecting twin can do without a log, but is slower. That is worth a wait for the other only in a
    // large launch, and its program-scope variables must stay with one twin.
    const bool canInspect = twin && !problemOf(twin);
    if (plan.columns == 0 && (twin || settings.inspectedGroups == Groups::None) &&
        !(twin && tables().behaviour.usesVariables)) {
        const ProgramTwins::Order order = orderFor(Purpose::Check);
        const std::shared_ptr<TwinKernel> light =
            canInspect && grid.workItems() < largeLaunch ? build->twinIfReady(order) : build->twinFor(order);
        if (!twin || (light && !problemOf(light) && (!canInspect || light->trust <= twin->trust)))
            twin = light;
    }
    if (Problem problem = problemOf(twin))
        return problem;
    check = std::make_shared<LaunchCheck>();
    check->token = call.commandToken;
    check->twin = twin;
    check->history = m_history;
    check->items = grid.workItems();
    check->mismatches = mismatchesOf(tables(), grid.global);
    describeArguments();
    return {};
}

void CheckedLaunch::describeArguments() {
    extents = extentsFor(*twin);
    std::vector<Word> allocations;
    for (std::size_t i = 0; i < extents.size(); ++i) {
        judges::ArgumentMemory& memory = check->arguments.emplace_back();
        const twin::Parameter& parameter = tables().parameters[i];
        const TrackedPointer& object = launch.arguments[i].object;
        allocations.push_back(object ? object->root().handle : i);
        if (parameter.kind != twin::Parameter::Kind::Pointer)
            continue;
        memory = {.bytes = extents[i].bytes,
                  .allocation = static_cast<std::uint32_t>(
                      std::ranges::find(allocations, allocations.back()) - allocations.begin()),
                  .origin = object ? object->origin : 0,
                  .isWriteOnly = object && (object->flags & CL_MEM_WRITE_ONLY) && tables().uses[i].reads};
        if (plan.columns != 0 && memory.bytes <= twin::Event::offset.largest())
            extents[i].flags |= Extent::isLogged.holding(memory.isWriteOnly || isWritten(tables(), i));
    }
}

void CheckedLaunch::addMaps(SideCommands& side) {
    for (std::size_t i = 0; i < extents.size(); ++i) {
        const TrackedPointer& object = launch.arguments[i].object;
        const twin::ParameterUse& use = tables().uses[i];
        const bool needsMap = use.writes || (use.reads && twin == m_inspecting);
        const std::shared_ptr<WrittenMap> written =
            needsMap && object && object->kind != ObjectKind::Image ? writtenMapOf(object) : nullptr;
        if (!written)
            continue;
        const Word origin = object->origin / Extent::originUnit;
        if (use.writesUnseen || registry().untraced().enqueues() || !twin->takesMapOf(i) ||
            object->origin % Extent::originUnit != 0 || origin > Extent::origin.largest()) {
            if (use.writes || registry().untraced().enqueues())
                written->addAll();
            continue;
        }
        const WrittenMap::ForLaunch map = written->forLaunch(*checks);
        if (map.overBudget)
            ThreadLog::current().reportGap(session::GapKind::WritesNotFollowed);
        const auto fill = [&](const auto& range) {
            return side.fill({map.map.get(), range.first}, range.second - range.first, 1);
        };
        if (!map.map || (map.bytesToClear != 0 && !side.fill({map.map.get(), 0}, map.bytesToClear, 0)) ||
            !std::ranges::all_of(map.missing, fill)) {
            written->addAll();
            continue;
        }
        extents[i].map = map.map.get();
        extents[i].flags |= Extent::isMapped.holding(1) | Extent::origin.holding(origin);
        side.conclude([written, map] { written->confirm(map.version); });
        check->maps.push_back(written);
        if (use.writes)
            written->noteWriter(
                {call.commandToken, i, tables().parameters[i].type.bytes, use.fillsList, use.scatters});
    }
}

bool CheckedLaunch::prepareRun(const twin::Setup& wanted) {
    if (!report.state)
        report = checks->nextReport();
    check->setup = wanted;
    check->setup.serial = nextLogSerial();
    check->setup.report = report.offset;
    if (wanted.columns == 0 || (wanted.mode & twin::Setup::ListsGroups))
        return report.state != nullptr;
    check->isSample = !isLogWhole;
    check->paid += payForEvents(wanted.events(), check->isSample);
    log = borrow(wanted.events() * sizeof(twin::Event));
    return report.state && log;
}

void CheckedLaunch::spareSanitizer() {
    for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
        launch.arguments[i].writable &= tables().uses[i].writes;
        launch.arguments[i].isBoundsChecked = !tables().uses[i].writesUnseen;
    }
}

} // namespace clscope::capture
