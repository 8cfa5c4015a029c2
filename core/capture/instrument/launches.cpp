#include "core/capture/instrument/launches.h"

#include "core/capture/instrument/launch_setting.h"
#include "core/capture/instrument/records.h"
#include "core/capture/sanitizer/stage.h"
#include "core/capture/thread_log.h"

namespace clscope::capture {
namespace {

class TwinLaunch : public LaunchSetting {
public:
    using LaunchSetting::LaunchSetting;

    Problem findTwin() {
        if (Problem problem = findBuild())
            return problem;
        // The cells are exchanged as 64-bit words.
        if (textAnswer(driver.clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS)
                .find("cl_khr_int64_base_atomics") != std::string::npos)
            m_groups = settings.inspectedGroups;
        // Below this many work-items a GPU is not full, whatever registers they take.
        const bool forSamples = m_groups == twin::Groups::Sample && grid.workItems() > 1 << 19;
        m_twin = build->twinFor(twinCompiler(), context, device, grid,
                                {.kernel = launch.kernel->kernel->name,
                                 .inspects = m_groups != twin::Groups::None,
                                 .watchesFloats = settings.contents},
                                forSamples);
        return m_twin ? problemOf(*m_twin)
                      : "it is launched in a callback, where clscope may not build its twin";
    }

    /// Null if the wait list is the driver's to refuse.
    SideCommands* addSideCommands() { return m_side = command.addSideCommands(call); }

    Problem enqueue() {
        twin::LaunchShape shape{grid.workItems(), grid.groupItems()};
        shape.earlierLaunches = m_twin->launches++;
        for (std::size_t i = 0; i < launch.arguments.size(); ++i)
            measureArgument(i, shape);

        const std::shared_ptr<StatePool> pool = poolOfQueue();
        const auto poolLock = lockForLaunch(pool->enqueuing);
        const auto twinLock = lockForLaunch(m_twin->launching);
        if (!poolLock || !twinLock)
            return launchLockProblem;
        const twin::Plan plan = twin::planLaunch(m_twin->tables(), shape, m_groups, pool->room());
        const std::shared_ptr<_cl_mem> state = pool->take(plan.stateBytes);
        if (!state || !m_side->fill({state.get(), 0}, plan.clearedBytes, 0))
            return "the device has no memory left for the checks";
        for (const auto& [name, value] : kernel.settings)
            driver.clSetKernelExecInfo(m_twin->handle(), name, value.size(), value.data());
        if (!m_twin->setArguments(kernel.arguments, m_extents, state.get(), plan.sample))
            return "the driver refuses its twin's arguments";
        planReport(state, plan);

        // The sanitizer need not guard what the twin checks, nor compare what the code can't write.
        const std::vector<KernelArgument> given = launch.arguments;
        for (std::size_t i = 0; i < given.size(); ++i) {
            launch.arguments[i].writable &= m_twin->tables().uses[i].writes;
            launch.arguments[i].isBoundsChecked = !m_twin->tables().uses[i].writesUnseen;
        }
        const Substitution instead(call, Meaning::Kernel, m_twin->handle());
        m_side->proceed(call);
        if (call.succeeded())
            return {};
        launch.arguments = given;
        return "the driver refuses to launch its twin (" + std::string(api::errorName(call.status)) + ")";
    }

private:
    std::shared_ptr<StatePool> poolOfQueue() const {
        std::shared_ptr<StatePool> pool = stateOf<StatePool>(queue);
        if (!pool) {
            pool = std::make_shared<StatePool>(context, device,
                                               !(queue->flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));
            attach(queue, pool);
        }
        return pool;
    }

    /// Whether the launch may write an object's memory through any argument.
    bool isContended(const TrackedPointer& object) const {
        for (std::size_t i = 0; i < launch.arguments.size(); ++i)
            if (const TrackedPointer& other = launch.arguments[i].object;
                m_twin->tables().uses[i].writes &&
                (other && object ? &other->root() == &object->root() : other == object))
                return true;
        return false;
    }

    void measureArgument(std::size_t index, twin::LaunchShape& shape) {
        const twin::Parameter& parameter = m_twin->tables().parameters[index];
        const TrackedPointer& object = launch.arguments[index].object;
        ArgumentExtent& extent = m_extents.emplace_back(extentOf(parameter, index));
        if (parameter.space == twin::Space::Local)
            shape.localBytes += extent.bytes;
        if (parameter.space == twin::Space::Local || extent.bytes == 0)
            return;
        if (!(extent.traits & twin::Interior))
            addMap(object, m_twin->tables().uses[index], extent);
        if (isContended(object)) {
            extent.traits |= twin::Contended;
            shape.contendedBytes += std::min<Word>(extent.bytes, Word{1} << 40);
        }
    }

    void addMap(const TrackedPointer& object, const twin::ParameterUse& use, ArgumentExtent& extent) {
        const std::shared_ptr<WrittenMap> written = writtenMapOf(object);
        if (!written || (!use.reads && !use.writes))
            return;
        if (use.writesUnseen || m_groups == twin::Groups::None || registry().untraced().enqueues())
            return written->addAll();
        const WrittenMap::ForLaunch map = written->forLaunch(context);
        if (map.overBudget)
            ThreadLog::current().reportGap(session::GapKind::WritesNotFollowed);
        if (!map.map)
            return;
        for (const auto& [first, end] : map.missing)
            if (!m_side->fill({map.map.get(), first}, end - first, 1))
                return written->addAll();
        extent.map = map.map.get();
        extent.traits = twin::Mapped | object->origin / 4 << 8;
        m_side->conclude([written, map] { written->confirm(map.version); });
        m_maps.push_back(written);
    }

    void planReport(const std::shared_ptr<_cl_mem>& state, const twin::Plan& plan) {
        std::vector<Word> sizes;
        sizes.reserve(m_extents.size());
        for (const ArgumentExtent& extent : m_extents)
            sizes.push_back(extent.bytes);
        m_side->afterLaunch([side = m_side, twin = m_twin, maps = m_maps, state, plan, sizes] {
            const SideCommands::Bytes bytes = side->read({state.get(), 0}, sizeof(twin::Report));
            side->conclude([side, twin, maps, state, plan, sizes, bytes] {
                const auto report = api::valueIn<twin::Report>(*bytes);
                if (report.flags & twin::Report::StrayPointer)
                    for (const auto& map : maps)
                        map->addAll();
                recordCheckedLaunch(side->token(), twin->tables(), plan, report, sizes);
            });
        });
    }

    twin::Groups m_groups = twin::Groups::None;
    std::shared_ptr<TwinKernel> m_twin;
    SideCommands* m_side = nullptr;
    std::vector<ArgumentExtent> m_extents;
    std::vector<std::shared_ptr<WrittenMap>> m_maps;
};

} // namespace

void assumeKernelsWriteAll(const Invocation& call) {
    for (const Launch& launch : call.tracked->command->work.launches)
        for (const KernelArgument& argument : launch.arguments)
            if (const auto map = argument.writable ? writtenMapOf(argument.object) : nullptr)
                map->addAll();
}

void launchTwin(Invocation& call) {
    if (call.tracked->command->work.launches.empty())
        return call.proceed();
    TwinLaunch checked(call);
    Problem problem;
    if (kernelChecksAreOn() && checked.isWellFormed()) {
        problem = checked.findTwin();
        if (!problem && checked.addSideCommands()) {
            problem = checked.enqueue();
            if (!problem)
                return;
        }
    }
    call.proceed();
    if (!call.succeeded())
        return;
    assumeKernelsWriteAll(call);
    if (problem)
        checked.reportGap(session::GapKind::KernelNotChecked, *problem);
}

} // namespace clscope::capture
