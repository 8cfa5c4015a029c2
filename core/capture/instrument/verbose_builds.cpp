#include "core/capture/instrument/verbose_builds.h"

#include "core/capture/connection.h"
#include "core/capture/user_cache.h"
#include "core/twin/counted.h"
#include "core/twin/generated_code.h"

namespace clscope::capture {

struct CompilerOutput {
    std::string log;
    std::string code;

    auto fields() { return std::tie(log, code); }
};

namespace {

CompilerOutput buildVerbosely(const QueueChecks& queue, const twin::Expanded& unit,
                              const std::string& kernel) {
    constexpr std::size_t mostKept = 1024;
    const UserCache cache("generated-1");
    [[maybe_unused]] static const bool trimmed = cache.trim(mostKept);
    const std::string file = UserCache::fileFor(queue.traits.identity + unit.driverOptions + unit.text);
    if (std::optional<CompilerOutput> kept = cache.read<CompilerOutput>(file))
        return std::move(*kept);
    // The driver has no log for what comes from its own cache, and a kernel of a new name keeps it from that.
    const std::string source =
        unit.text + "\nkernel void _cs_" + std::to_string(session::monotonicNow()) + "(void) {}\n";
    const OwnKernel own(queue.context, queue.device, source, unit.driverOptions + twin::generatedCodeOptions,
                        kernel);
    if (!own.kernel)
        return {};
    const CompilerOutput output{own.log, own.binaryFor(queue.device)};
    cache.write(file, output);
    return output;
}

} // namespace

struct GeneratedCode::Built {
    CompilerOutput output;
    std::vector<twin::Line> lines; ///< Of the text that was built.
};

GeneratedCode::GeneratedCode(const LaunchSetting& setting) : m_kernel(setting.launch.kernel->kernel->name) {
    struct Builds {
        std::mutex mutex;
        std::map<cl_device_id, std::shared_ptr<const Built>> byDevice;
    };
    const QueueChecks& queue = *setting.checks;
    const std::shared_ptr<BuiltSource> source = sourceOf(setting.launch.kernel->parent, queue.device);
    if (queue.traits.target != twin::Target::Nvidia || !source || source->units.size() != 1)
        return;
    const auto ask = [&](cl_device_info query) {
        return valueAnswer<cl_uint>(driver.clGetDeviceInfo, queue.device, query);
    };
    m_known = {.localBytes = valueAnswer<Word>(driver.clGetKernelWorkGroupInfo,
                                               fromWord<cl_kernel>(setting.launch.kernel->handle),
                                               queue.device, CL_KERNEL_LOCAL_MEM_SIZE),
               .capability = 10 * ask(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) +
                             ask(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV)};
    const auto builds = source->parts.made<Builds>();
    std::unique_lock lock(builds->mutex);
    m_built = builds->byDevice[queue.device];
    lock.unlock();
    if (m_built)
        return;
    twin::Expanded unit = source->units.front()->expandedFor(queue.context, queue.device);
    m_built = std::make_shared<Built>(buildVerbosely(queue, unit, m_kernel), std::move(unit.lines));
    lock.lock();
    builds->byDevice[queue.device] = m_built;
}

void GeneratedCode::addTo(twin::Profile& profile) const {
    if (!m_built)
        return;
    profile.generated = m_known;
    twin::readResources(m_built->output.log, m_kernel, profile.generated);
    profile.generated.code = twin::readCode(m_built->output.code, m_kernel, [&](std::uint32_t number) {
        const std::optional<std::uint32_t> line = number - 1 < m_built->lines.size()
                                                      ? twin::findLine(profile, m_built->lines[number - 1])
                                                      : std::nullopt;
        return line.value_or(twin::Generated::Piece().line);
    });
}

} // namespace clscope::capture
