#include "core/capture/instrument/program_twins.h"

#include "core/capture/instrument/builders.h"
#include "core/capture/instrument/instrumented.h"
#include "core/capture/thread_log.h"

namespace clscope::capture {
namespace {

bool fitsIn(api::Sizes localSize, const std::array<Word, 3>& limit) {
    return limit[0] == 0 || (!localSize.empty() && std::equal(localSize.begin(), localSize.end(),
                                                              limit.begin(), std::less_equal()));
}

} // namespace

Word KernelHistory::countLaunch() {
    return (shared->isSkipping() ? m_skippedLaunches : m_keptLaunches)++;
}

void KernelHistory::noteSteps(Word steps) {
    for (Word known = mostSteps; known <= steps && !mostSteps.compare_exchange_weak(known, steps + 1);) {
    }
}

bool KernelHistory::isNewShape(Word shape) {
    constexpr std::size_t mostShapes = 256;
    const std::lock_guard lock(m_mutex);
    return m_shapes.size() < mostShapes && m_shapes.insert(shape).second;
}

std::shared_ptr<ProgramTwins> twinsOf(const TrackedPointer& program, cl_device_id device) {
    const std::shared_ptr<BuiltSource> source = sourceOf(program, device);
    return source ? source->parts.made<ProgramTwins>(source->units) : nullptr;
}

std::shared_ptr<KernelHistory> ProgramTwins::historyOf(cl_device_id device, const std::string& kernel) {
    const std::lock_guard lock(m_mutex);
    std::shared_ptr<KernelHistory>& history = m_histories[{device, kernel}];
    return history ? history : history = std::make_shared<KernelHistory>();
}

std::pair<ProgramTwins::Build, bool> ProgramTwins::buildFor(const Order& order) {
    const std::lock_guard lock(m_mutex);
    std::vector<Build>& builds = m_builds[{order.device, order.kernel, order.purpose, order.sharesMemory}];
    for (const Build& build : builds)
        if (fitsIn(order.localSize, build.groupLimit))
            return {build, false};

    Build build{.twin = std::make_shared<std::shared_ptr<TwinKernel>>()};
    if (builds.empty() && !order.localSize.empty()) {
        build.groupLimit = {1, 1, 1};
        std::ranges::copy(order.localSize, build.groupLimit.begin());
    }
    const twin::TwinRequest wanted{.kernel = order.kernel,
                                   .purpose = order.purpose,
                                   .groupLimit = build.groupLimit,
                                   .marksWrites = settings.inspectedGroups != twin::Groups::None,
                                   .sharesMemory = order.sharesMemory};
    prepareBuilders();
    driver.clRetainContext(order.context); // The program may let go of it while the twin is built.
    const std::shared_ptr<_cl_context> context(order.context, Releaser());
    build.job =
        std::make_shared<Job>([wanted, context, device = order.device, source = units, built = build.twin] {
            twin::TwinRequest request = wanted;
            request.units = expandAll(source, context.get(), device);
            request.watchesFloats =
                settings.contents && watchesFloatsInPlace(DeviceTraits(device)) &&
                (request.purpose == twin::Purpose::Check || request.purpose == twin::Purpose::Inspect);
            *built = std::make_shared<TwinKernel>(context.get(), device, std::move(request));
        });
    return {builds.emplace_back(std::move(build)), true};
}

std::shared_ptr<TwinKernel> ProgramTwins::twinIfReady(const Order& order, Urgency urgency) {
    const auto [build, isNew] = buildFor(order);
    if (isNew)
        startJob(build.job, urgency);
    return build.job->isDone() ? *build.twin : nullptr;
}

std::shared_ptr<TwinKernel> ProgramTwins::twinFor(const Order& order) {
    if (ThreadLog::current().callbackDepth > 0)
        return twinIfReady(order);
    const Build build = buildFor(order).first;
    if (!build.job->isDone()) {
        noteOwnBuild(order.kernel);
        build.job->finish();
        noteOwnBuild("");
    }
    return *build.twin;
}

} // namespace clscope::capture
