#include "core/debug/debugger.h"

#include "core/api/names.h"
#include "core/base/words.h"
#include "core/lab/experiment/file.h"
#include "core/lab/runner.h"
#include "core/model/describe.h"
#include "core/model/loader.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

namespace clscope::debug {
namespace {

constexpr std::size_t mostKeptReplays = 16;
constexpr std::uint64_t mostKeptBytes = 512 << 20;
constexpr double usualTimeout = 10; // Seconds

} // namespace

Subject subjectOf(lab::Experiment experiment, const std::atomic<bool>& stop) {
    Subject subject{.device = experiment.device,
                    .seconds = experiment.measure.timeout,
                    .sourceFolder = experiment.source.empty()
                                        ? ""
                                        : (experiment.folder / experiment.source).parent_path().string()};
    experiment.measure = {.timeout = subject.seconds > 0 ? subject.seconds : usualTimeout};
    for (lab::BufferSpec& buffer : experiment.buffers)
        buffer.expect.clear();
    for (lab::Step& step : experiment.steps)
        step.expectFinding.clear();

    lab::Runner runner({.stepDone =
                            [&](const lab::StepResult&, const lab::MemoryStatus& memory) {
                                for (const lab::BufferStatus& buffer : memory.buffers)
                                    subject.shapes[buffer.name] = buffer.shape;
                            }},
                       lab::Tracing::Contents);
    const std::jthread passesOnStop([&](const std::stop_token& done) {
        for (; !done.stop_requested() && !stop; std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
        }
        if (stop)
            runner.stop();
    });
    const lab::RunResult result = runner.run(experiment, {.save = false, .checksInsideKernels = false});
    runner.close();
    // A launch that crashes or hangs is what the debugger is for.
    if (result.steps.empty() || stop)
        throw lab::Failure(result.failure.empty() ? "the experiment has no steps" : result.failure);
    subject.model = std::make_shared<model::Model>(model::load(runner.sessions().front()));
    return subject;
}

Subject loadSubject(const std::filesystem::path& file, const std::string& device, double seconds,
                    const std::atomic<bool>& stop) {
    if (lowercase(file.extension().string()) != ".toml")
        return {std::make_shared<model::Model>(model::load(file)), device, seconds};
    lab::Experiment experiment = lab::loadExperiment(file);
    experiment.device = device.empty() ? experiment.device : device;
    experiment.measure.timeout = seconds > 0 ? seconds : experiment.measure.timeout;
    return subjectOf(std::move(experiment), stop);
}

std::shared_ptr<ReplayDevice> Debugger::deviceFor(const KeptLaunch& launch, const std::string& choice) {
    const std::string& chosen = choice.empty() ? m_subject.device : choice;
    const std::pair key(chosen, chosen.empty() ? launch.device : "");
    if (!m_devices.contains(key))
        m_devices.emplace(key, std::make_shared<ReplayDevice>(key.first, key.second, m_stop));
    return m_devices[key];
}

KernelSource Debugger::withDocuments(KernelSource source, ReplayDevice& device) const {
    if (!source.documents.empty())
        return source;
    std::vector<twin::Expanded> expanded;
    for (twin::Source& unit : source.units) {
        if (!m_subject.sourceFolder.empty())
            unit.searchFolders = {unit.folder = m_subject.sourceFolder};
        expanded.push_back(device.expand(unit));
    }
    source.findDocuments(expanded);
    return source;
}

std::shared_ptr<Replay> Debugger::recordedReplayOf(model::CommandId launch) {
    const auto known =
        std::ranges::find(m_replays, launch, [](const auto& replay) { return replay->launch().command; });
    if (known != m_replays.end()) {
        m_replays.splice(m_replays.begin(), m_replays, known);
        return m_replays.front();
    }
    const auto kept = std::make_shared<const KeptLaunch>(model(), launch);
    const std::shared_ptr<ReplayDevice> device = deviceFor(*kept, {});
    m_replays.push_front(std::make_shared<Replay>(kept, device, withDocuments({kept->units}, *device),
                                                  Replay::Kind::AsRecorded, m_subject.seconds));

    std::uint64_t bytes = 0, count = 0;
    m_replays.remove_if([&](const std::shared_ptr<Replay>& replay) {
        for (const KeptLaunch::Memory& memory : replay->launch().memories)
            bytes += memory.before.size();
        ++count;
        return count > mostKeptReplays || (count > 2 && bytes > mostKeptBytes);
    });
    return m_replays.front();
}

std::shared_ptr<Replay> Debugger::replayOf(model::CommandId launch) {
    const auto edited = m_edits.find(launch);
    return edited != m_edits.end() ? edited->second : recordedReplayOf(launch);
}

std::shared_ptr<Replay> Debugger::variantOf(model::CommandId launch, Replay::Kind kind,
                                            const std::string& device,
                                            const std::optional<KernelSource>& source) {
    std::shared_ptr<Replay> recorded = recordedReplayOf(launch);
    if (kind == Replay::Kind::AsRecorded && device.empty())
        return recorded;
    const std::shared_ptr<ReplayDevice> chosen = deviceFor(recorded->launch(), device);
    return std::make_shared<Replay>(recorded->sharedLaunch(), chosen,
                                    withDocuments(source.value_or(recorded->source()), *chosen), kind,
                                    m_subject.seconds);
}

void Debugger::setEdit(model::CommandId launch, std::shared_ptr<Replay> edited) {
    m_edits.erase(launch);
    if (edited)
        m_edits[launch] = std::move(edited);
}

std::vector<devices::Device> Debugger::devices() const {
    std::vector<devices::Device> all;
    if (!m_devices.empty())
        for (const devices::Platform& platform : m_devices.begin()->second->inventory().platforms)
            all.insert(all.end(), platform.devices.begin(), platform.devices.end());
    return all;
}

} // namespace clscope::debug
