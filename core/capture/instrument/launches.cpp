#include "core/capture/instrument/launches.h"

#include "core/capture/instrument/instrumented.h"
#include "core/capture/instrument/records.h"
#include "core/capture/sanitizer/stage.h"
#include "core/capture/thread_log.h"
#include "core/capture/tracking/pending_commands.h"

namespace clscope::capture {
namespace {

using Problem = std::optional<std::string>;

Word traitsOfSampler(cl_sampler sampler) {
    const auto addressing =
        valueAnswer<cl_addressing_mode>(driver.clGetSamplerInfo, sampler, CL_SAMPLER_ADDRESSING_MODE);
    const auto normalized =
        valueAnswer<cl_bool>(driver.clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS);
    return (addressing == CL_ADDRESS_NONE ? twin::Unclamped : 0) | (normalized ? twin::Normalized : 0);
}

class TwinLaunch {
public:
    explicit TwinLaunch(Invocation& call)
        : m_call(call), m_command(*call.tracked->command), m_launch(m_command.work.launches.front()),
          m_grid(api::launchOf(call)) {}

    /// False for a launch that the driver will refuse, or that does nothing.
    bool isWellFormed() {
        if (const auto kernel = stateOf<InstrumentedKernel>(m_launch.kernel)) {
            const std::lock_guard lock(registry().mutex);
            m_kernel = *kernel;
        }
        m_queue = registry().find(toWord(m_command.queue), ObjectKind::Queue);
        return m_queue && m_queue->context && m_queue->context == m_launch.kernel->context &&
               m_call.tracked->staleHandle == CL_SUCCESS && m_grid.workItems() != 0 &&
               m_grid.global.size() <= 3 && m_grid.local.size() <= 3 &&
               std::ranges::count(m_grid.local, 0) == 0;
    }

    Problem findTwin() {
        const auto isUnknown = [](const ArgumentValue& value) {
            return value.kind == ArgumentValue::Kind::Unset || value.kind == ArgumentValue::Kind::Unsupported;
        };
        if (m_kernel.arguments.size() != m_launch.arguments.size() ||
            std::ranges::any_of(m_kernel.arguments, isUnknown) || registry().untraced().setsArguments())
            return "its arguments are set through an extension";
        m_context = fromWord<cl_context>(m_queue->context->handle);
        m_device = valueAnswer<cl_device_id>(driver.clGetCommandQueueInfo, m_command.queue, CL_QUEUE_DEVICE);
        const auto program = stateOf<InstrumentedProgram>(m_launch.kernel->parent);
        std::unique_lock lock(registry().mutex);
        std::shared_ptr<ProgramTwins> build = program ? program->buildFor(m_device) : nullptr;
        if (!build && program &&
            program->builds.size() == 1) // A sub-device runs what was built for its parent.
            build = program->builds.begin()->second;
        lock.unlock();
        if (!build && program && m_launch.kernel->parent->createdBy == Function::clCreateProgramWithBinary)
            return "its program was loaded as a binary, whose source clscope has not seen. If the program "
                   "keeps a "
                   "cache of kernels, clear that once";
        if (!build)
            return "its program was not built from OpenCL C source";
        // The cells are exchanged as 64-bit words.
        if (textAnswer(driver.clGetDeviceInfo, m_device, CL_DEVICE_EXTENSIONS)
                .find("cl_khr_int64_base_atomics") != std::string::npos)
            m_groups = settings.inspectedGroups;
        m_twin = build->twinFor(twinCompiler(), m_context, m_device, m_launch.kernel->kernel->name, m_grid,
                                m_groups);
        if (!m_twin->problem().empty())
            return m_twin->problem();
        return m_twin->tables().parameters.size() == m_launch.arguments.size()
                   ? Problem()
                   : "Clang and the driver disagree on its parameters";
    }

    /// Null if the wait list is the driver's to refuse.
    SideCommands* addSideCommands() { return m_side = m_command.addSideCommands(m_call); }

    Problem enqueue() {
        twin::LaunchShape shape{m_grid.workItems(), m_grid.groupItems()};
        shape.earlierLaunches = m_twin->launches++;
        for (std::size_t i = 0; i < m_launch.arguments.size(); ++i)
            measureArgument(i, shape);

        const std::shared_ptr<StatePool> pool = poolOfQueue();
        const std::scoped_lock lock(pool->enqueuing, m_twin->launching);
        const twin::Plan plan = twin::planLaunch(m_twin->tables(), shape, m_groups, pool->room());
        const std::shared_ptr<_cl_mem> state = pool->take(plan.stateBytes);
        if (!state || !m_side->fill({state.get(), 0}, plan.clearedBytes, 0))
            return "the device has no memory left for the checks";
        for (const auto& [name, value] : m_kernel.settings)
            driver.clSetKernelExecInfo(m_twin->handle(), name, value.size(), value.data());
        if (!m_twin->setArguments(m_kernel.arguments, m_extents, state.get(), plan.sample))
            return "the driver refuses its twin's arguments";
        planReport(state, plan);

        // The sanitizer need not guard what the twin checks, nor compare what the code can't write.
        const std::vector<KernelArgument> given = m_launch.arguments;
        for (std::size_t i = 0; i < given.size(); ++i) {
            m_launch.arguments[i].writable &= m_twin->tables().uses[i].writes;
            m_launch.arguments[i].isBoundsChecked = !m_twin->tables().uses[i].writesUnseen;
        }
        const Substitution kernel(m_call, Meaning::Kernel, m_twin->handle());
        m_side->proceed(m_call);
        if (m_call.succeeded())
            return {};
        m_launch.arguments = given;
        return "the driver refuses to launch its twin (" + std::string(api::errorName(m_call.status)) + ")";
    }

private:
    std::shared_ptr<StatePool> poolOfQueue() const {
        std::shared_ptr<StatePool> pool = stateOf<StatePool>(m_queue);
        if (!pool) {
            pool = std::make_shared<StatePool>(m_context, m_device,
                                               !(m_queue->flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));
            attach(m_queue, pool);
        }
        return pool;
    }

    /// Whether the launch may write an object's memory through any argument.
    bool isContended(const TrackedPointer& object) const {
        for (std::size_t i = 0; i < m_launch.arguments.size(); ++i)
            if (const TrackedPointer& other = m_launch.arguments[i].object;
                m_twin->tables().uses[i].writes &&
                (other && object ? &other->root() == &object->root() : other == object))
                return true;
        return false;
    }

    void measureArgument(std::size_t index, twin::LaunchShape& shape) {
        const twin::Parameter& parameter = m_twin->tables().parameters[index];
        const ArgumentValue& value = m_kernel.arguments[index];
        const TrackedPointer& object = m_launch.arguments[index].object;
        const auto handle = api::valueIn<Word>(value.bytes);
        ArgumentExtent& extent = m_extents.emplace_back();
        if (parameter.kind == twin::Parameter::Kind::Sampler)
            extent.traits = traitsOfSampler(fromWord<cl_sampler>(handle));
        if (parameter.kind != twin::Parameter::Kind::Pointer)
            return;
        if (parameter.space == twin::Space::Local) {
            shape.localBytes += extent.bytes = value.size;
            return;
        }
        if (handle == 0)
            return;

        if (value.kind == ArgumentValue::Kind::Svm) {
            // Memory that the layer did not see allocated has no known bounds.
            extent.bytes = object ? object->size : ~Word{0} >> 1;
            extent.traits = twin::Interior | (handle - (object ? object->handle : 0)) << 8;
        } else {
            extent.bytes =
                object ? object->size
                       : valueAnswer<Word>(driver.clGetMemObjectInfo, fromWord<cl_mem>(handle), CL_MEM_SIZE);
            addMap(object, m_twin->tables().uses[index], extent);
        }
        if (isContended(object)) {
            extent.traits |= twin::Contended;
            shape.contendedBytes += std::min<Word>(extent.bytes, Word{1} << 40);
        }
    }

    void addMap(const TrackedPointer& object, const twin::Use& use, ArgumentExtent& extent) {
        const std::shared_ptr<WrittenMap> written = writtenMapOf(object);
        if (!written || (!use.reads && !use.writes))
            return;
        if (use.writesUnseen || m_groups == twin::Groups::None || registry().untraced().enqueues())
            return written->addAll();
        const WrittenMap::ForLaunch map = written->forLaunch(m_context);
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

    Invocation& m_call;
    PendingCommand& m_command;
    Launch& m_launch;
    const api::Grid m_grid;
    InstrumentedKernel m_kernel;
    TrackedPointer m_queue;
    cl_context m_context = nullptr;
    cl_device_id m_device = nullptr;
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
    const std::vector<Launch>& launches = call.tracked->command->work.launches;
    Problem problem;
    if (!launches.empty() && kernelChecksAreOn()) {
        TwinLaunch launch(call);
        if (launch.isWellFormed()) {
            problem = launch.findTwin();
            if (!problem && launch.addSideCommands()) {
                problem = launch.enqueue();
                if (!problem)
                    return;
            }
        }
    }
    call.proceed();
    if (!call.succeeded())
        return;
    assumeKernelsWriteAll(call);
    if (problem)
        ThreadLog::current().reportGap(session::GapKind::KernelNotChecked,
                                       "'" + launches.front().kernel->kernel->name + "', because " +
                                           *problem);
}

} // namespace clscope::capture
