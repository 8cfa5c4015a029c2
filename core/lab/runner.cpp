#include "core/lab/runner.h"

#include "core/base/words.h"
#include "core/lab/arguments.h"
#include "core/lab/destinations.h"
#include "core/lab/errors.h"
#include "core/lab/launch.h"
#include "core/lab/outputs.h"
#include "core/lab/session_watch.h"
#include "core/lab/source.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

namespace clscope::lab {
namespace fs = std::filesystem;

namespace {

constexpr std::size_t maxPrintedBytes = 1 << 20;
constexpr std::size_t keptPrograms = 16;
constexpr std::uint64_t repeatsForProfile = 5;

template <typename Function, typename... Arguments>
void tell(const Function& listener, const Arguments&... arguments) {
    if (listener)
        listener(arguments...);
}

std::string subjectOf(const Experiment& experiment, const Step& step, std::size_t index) {
    const bool numbered = experiment.steps.size() > 1 && index < experiment.steps.size();
    return experiment.placeOf(step.line) +
           (numbered ? fmt::format("step {} ({})", index + 1, step.title()) : step.title());
}

/// Refuses what is wrong with later steps before the first one runs.
void checkSteps(const Experiment& experiment, const Program& program, const DeviceLimits& device) {
    if (std::max(experiment.measure.warmup, experiment.measure.repeat) > Measure::maxLaunches)
        throw Error(
            fmt::format("the limit on warm-ups and on repeats is {}", formatCount(Measure::maxLaunches)));
    for (std::size_t index = 0; const Step& step : experiment.steps) {
        concerning(subjectOf(experiment, step, index++), [&] {
            if (step.action != Action::Launch)
                return;
            checkArgumentNames(step, kernelOf(program, step));
            workSizeOf(step, scopeOf(experiment, step, program), experiment.options, kernelOf(program, step),
                       device);
        });
    }
}

/// An error among the findings fails a step, and says more than a failed call's code does.
void judge(const Step& step, StepResult& result) {
    const bool expected =
        std::ranges::count(result.findings, findings::ruleNamed(step.expectFinding),
                           [](const Remark& remark) { return std::optional(remark.rule); }) > 0;
    if (expected)
        result.failure.clear();
    else if (!step.expectFinding.empty() && result.failure.empty())
        result.failure = fmt::format("the finding '{}' was expected, and did not come", step.expectFinding);
    const auto error = std::ranges::find_if(result.findings, [&](const Remark& remark) {
        return remark.severity == findings::Severity::Error && nameOf(remark.rule) != step.expectFinding;
    });
    if (error != result.findings.end())
        result.failure = error->message;
}

} // namespace

/// A worker, and the buffers and programs that are lost if it ends.
struct Runner::Connection {
    struct BuiltProgram {
        protocol::Build request;
        Program program;
    };

    Connection(const fs::path& session, const std::atomic<bool>& stop, Tracing tracing)
        : worker(std::in_place, session, stop, tracing), watch(session) {}

    std::optional<Worker> worker;
    SessionWatch watch;
    std::optional<Buffers> buffers;    ///< Once a device is open.
    std::deque<BuiltProgram> programs; ///< The one in use is the last.
    protocol::ProgramId lastProgram = 0;
    std::uint64_t residentBytes = 0;
};

Runner::Runner(Listener listener, Tracing tracing) : m_listener(std::move(listener)), m_tracing(tracing) {}

Runner::~Runner() {
    m_connection.reset();
    std::error_code ignored;
    if (!m_folder.empty())
        fs::remove_all(m_folder, ignored);
}

std::unique_ptr<Runner> Runner::sibling() const {
    auto other = std::make_unique<Runner>();
    other->m_inventory = m_inventory;
    other->m_stop = m_stop;
    return other;
}

DeviceLimits Runner::open(const Experiment& experiment) {
    connect(experiment);
    return m_connection->buffers->device();
}

/// Builds, and then does `work` unless that failed.
template <typename Work>
RunResult Runner::attempt(const Experiment& experiment, Work work) {
    RunResult result;
    std::string doing = "opening the device";
    try {
        connect(experiment);
        doing = "the build";
        compile(experiment, result);
        doing.clear();
        if (result.passed())
            work(result);
    } catch (const Failure& failure) {
        result.failure = (doing.empty() || stopped() ? "" : doing + ": ") + failure.what();
    }
    if (m_connection && m_connection->buffers)
        std::ranges::move(m_connection->buffers->takeNotes(), std::back_inserter(result.notes));
    if (m_connection && !m_connection->worker->alive()) {
        result.workerKilled = m_connection->worker->wasKilled();
        m_lostBuffers = true;
        endWorker();
    }
    result.memory = memory();
    return result;
}

RunResult Runner::build(const Experiment& experiment) {
    return attempt(experiment, [](RunResult&) {});
}

RunResult Runner::run(const Experiment& given, RunOptions options) {
    options.compared |= !std::ranges::all_of(given.buffers, &std::string::empty, &BufferSpec::expect);
    return attempt(given, [&](RunResult& result) {
        Experiment experiment = given;
        if (options.profiles && experiment.measure.repeat == 0)
            experiment.measure.repeat = repeatsForProfile;
        declareInlineBuffers(experiment, result.program);
        if (options.stepCount > 0 && options.save)
            checkSaves(experiment, result.program);
        if (options.stepCount > 0)
            checkSteps(experiment, result.program, m_connection->buffers->device());
        tell(options.beforeDeviceUse, DeviceUse::Shared);
        m_connection->worker->call(protocol::SetPlace{"the lab's setup of the buffers"});
        if (options.stepCount > 0 && options.firstStep == 0)
            beginRun(experiment, options.compared, result);
        if (std::exchange(m_lostBuffers, false))
            tell(m_listener.notice,
                 std::string("This is a new worker, so the buffers have been filled again."));
        m_connection->buffers->provide(experiment, result.program);

        std::size_t index = options.firstStep;
        for (; index < experiment.steps.size() && index - options.firstStep < options.stepCount &&
               result.passed();
             ++index)
            runStep(experiment, experiment.steps[index], index, options, result);
        if (!m_connection->worker->alive())
            return;
        m_connection->buffers->fetch();
        tell(options.beforeDeviceUse, DeviceUse::None);
        if (options.stepCount == 0 || index != experiment.steps.size() || !result.passed())
            return;
        for (const BufferStatus& buffer : memory().buffers)
            m_lastOutputs[buffer.name] = buffer.contents;
        checkOutputs(experiment, *m_connection->buffers, result);
        if (options.save)
            saveOutputs(experiment, *m_connection->buffers, result);
    });
}

RunResult Runner::perform(const Experiment& experiment, const Step& step) {
    RunResult prepared = run(experiment, {.stepCount = 0});
    if (!prepared.passed())
        return prepared;
    return attempt(experiment, [&](RunResult& result) {
        runStep(experiment, step, experiment.steps.size(), {.onlyRepeated = 0}, result);
        if (m_connection->worker->alive())
            m_connection->buffers->fetch();
    });
}

void Runner::connect(const Experiment& experiment) {
    try {
        if (m_connection)
            m_connection->worker->requireRunning();
    } catch (const WorkerLost&) {
        if (stopped())
            throw;
        m_lostBuffers = true;
        endWorker();
    }
    if (!m_connection && m_tracing == Tracing::Off)
        m_connection = std::make_unique<Connection>(fs::path(), *m_stop, m_tracing);
    if (!m_connection) {
        if (m_folder.empty())
            m_folder = makeSessionFolder();
        const fs::path session = m_folder / fmt::format("lab-{}.clscope", m_sessions.size() + 1);
        m_connection = std::make_unique<Connection>(session, *m_stop, m_tracing);
        m_sessions.push_back(session);
        tell(m_listener.sessionStarted, session);
    }
    m_connection->worker->setTimeout(0);
    m_connection->worker->onPrinted({});
    // Probing every driver is no part of the experiment, so another worker does it, outside the session.
    if (!m_inventory)
        m_inventory = listDevices(*m_stop);
    const devices::Device& device = devices::choose(*m_inventory, experiment.device);
    if (m_connection->buffers && m_connection->buffers->device().id == device.id)
        return;
    if (m_connection->buffers)
        m_connection->buffers->discardAll();
    m_connection->buffers.reset();
    m_connection->programs.clear();
    m_connection->worker->call(protocol::OpenDevice{device.id});
    m_connection->buffers.emplace(*m_connection->worker, limitsOf(device));
}

void Runner::compile(const Experiment& experiment, RunResult& result) {
    result.deviceId = m_connection->buffers->device().id;
    result.deviceName = m_connection->buffers->device().name;
    std::deque<Connection::BuiltProgram>& programs = m_connection->programs;
    protocol::Build request = buildRequestOf(experiment);
    // An included file may have changed, which only the compiler can tell.
    const auto known = std::ranges::find_if(programs, [&](const auto& built) {
        return built.request.source == request.source && built.request.options == request.options &&
               !mayInclude(experiment);
    });
    if (known != programs.end()) {
        std::rotate(known, known + 1, programs.end());
    } else {
        for (; programs.size() >= keptPrograms; programs.pop_front())
            m_connection->worker->call(protocol::DropProgram{programs.front().request.program});
        request.program = ++m_connection->lastProgram;
        m_connection->worker->call(protocol::SetPlace{"the lab's build"});
        m_connection->worker->setTimeout(experiment.measure.timeout);
        programs.push_back({request, m_connection->worker->call(request)});
        m_connection->worker->setTimeout(0);
        addStructLayouts(programs.back().program);
    }
    result.program = programs.back().program;
    if (!result.program.built)
        result.failure = describeBuildFailure(experiment, result.program.log);
}

void Runner::beginRun(const Experiment& experiment, bool compared, RunResult& result) {
    m_previousOutputs = std::exchange(m_lastOutputs, {});
    // A kernel that leaves out part of its output would pass on what the last run had written there.
    const std::optional<std::string> code = builtCodeWithIncludes(experiment, result.program);
    std::pair work(experiment.options + '\n' + code.value_or(""), experiment.steps);
    const bool sameWork = code && work == m_lastWork;
    m_lastWork = std::move(work);
    if (compared || experiment.measure.repeat > 0 || !sameWork)
        for (const std::string& name : m_connection->buffers->changed())
            m_connection->buffers->discard(name);
    for (const BufferSpec& spec : experiment.buffers)
        if (spec.refill)
            m_connection->buffers->discard(spec.name);
    // Steps that count references start from one, or a second run would not be the same experiment.
    for (const Step& step : experiment.steps)
        if (step.action == Action::Retain || step.action == Action::Release || step.action == Action::Map)
            m_connection->buffers->discard(step.buffer);
    if (const std::vector<std::string> kept = m_connection->buffers->changed(); !kept.empty())
        result.notes.push_back("this run went on from what the last one left in " + joined(kept));
}

void Runner::runStep(const Experiment& experiment, const Step& step, std::size_t index,
                     const RunOptions& options, RunResult& run) {
    StepResult result{index, step.title()};
    const std::string subject = subjectOf(experiment, step, index);
    try {
        const std::string number =
            index < experiment.steps.size() ? fmt::format("step {}", index + 1) : "the lab's menu";
        m_connection->worker->call(protocol::SetPlace{fmt::format("{} ({})", number, step.title())});
        const bool repeated = options.onlyRepeated.value_or(index) == index;
        concerning(subject, [&] { execute(experiment, step, repeated, options, run.program, result); });
        judge(step, result);
        if (options.profiles && result.time) {
            auto found = m_connection->watch.latestProfile();
            if (auto* profile = std::get_if<twin::Profile>(&found))
                result.profile = std::move(*profile);
            else
                run.notes.push_back(std::get<std::string>(found));
        }
    } catch (const Failure& failure) {
        result.failure = failure.what();
    }
    m_connection->worker->setTimeout(0);
    m_connection->worker->onPrinted({});
    const MemoryStatus now = memory();
    if (const BufferStatus* buffer = now.find(step.action == Action::SubBuffer ? step.name : step.buffer);
        buffer && step.action != Action::Launch)
        result.outcome = fmt::format("refcount {}, {}{}", buffer->references, buffer->state(),
                                     buffer->mappings > 0 ? ", mapped" : "");
    if (!result.failure.empty())
        run.failure = stopped() ? "stopped" : subject + ": " + result.failure;
    tell(m_listener.stepDone, result, now);
    run.steps.push_back(std::move(result));
}

void Runner::execute(const Experiment& experiment, const Step& step, bool repeated, const RunOptions& options,
                     const Program& program, StepResult& result) {
    Worker& worker = *m_connection->worker;
    repeated = repeated && experiment.measure.repeat > 0 && step.expectFinding.empty();
    std::optional<PreparedLaunch> launch;
    try {
        if (step.action == Action::Launch) {
            launch.emplace(experiment, step, m_connection->programs.back().request.program, program,
                           *m_connection->buffers);
            worker.onPrinted([&](std::string_view text) {
                if (result.printed.size() >= maxPrintedBytes)
                    return;
                std::string kept(text.substr(0, maxPrintedBytes - result.printed.size()));
                if (result.printed.size() + kept.size() == maxPrintedBytes)
                    kept += "\n(what it printed after the first 1 MiB is left out)\n";
                result.printed += kept;
                tell(m_listener.printed, kept);
            });
            worker.setTimeout(experiment.measure.timeout);
            if (options.profiles)
                launch->count();
            result.time = launch->launch(worker, repeated, options.compared, options.checksInsideKernels);
        } else {
            m_connection->buffers->perform(step);
        }
    } catch (const WorkerLost&) {
        throw;
    } catch (const Failure& failure) {
        result.failure = failure.what();
    } catch (const Error&) {
        settle(result); // So that the next step is not blamed for what this one got as far as doing.
        throw;
    }
    tell(options.beforeDeviceUse, DeviceUse::None);
    settle(result);
    if (result.time && options.checksInsideKernels)
        result.whyUnchecked = m_connection->watch.whyUnchecked();
    // A kernel that was caught overrunning is not run again without the checks.
    if (launch && repeated && result.failure.empty() &&
        std::ranges::count(result.findings, findings::Severity::Error, &Remark::severity) == 0) {
        worker.onPrinted({});
        tell(options.beforeDeviceUse, DeviceUse::Alone);
        result.time = launch->repeat(worker, experiment.measure);
    }
    tell(options.beforeDeviceUse, DeviceUse::Shared);
    if (launch && repeated)
        worker.call(protocol::DropCopies{});
}

void Runner::settle(StepResult& result) {
    const protocol::Checkpoint checkpoint = m_connection->worker->call(protocol::Settle{});
    m_connection->residentBytes = checkpoint.residentBytes;
    result.findings = m_connection->watch.findingsUpTo(checkpoint.flushes, *m_connection->worker);
}

MemoryStatus Runner::memory() const {
    if (!m_connection || !m_connection->buffers || !m_connection->worker->alive())
        return {};
    MemoryStatus status = m_connection->buffers->status();
    status.residentBytes = m_connection->residentBytes;
    for (BufferStatus& buffer : status.buffers)
        if (const auto previous = m_previousOutputs.find(buffer.name); previous != m_previousOutputs.end())
            buffer.previous = previous->second;
    return status;
}

void Runner::discardBuffers() {
    m_lostBuffers = false;
    try {
        if (m_connection && m_connection->buffers)
            m_connection->buffers->discardAll();
    } catch (const Failure&) {
        endWorker(); // Its replacement starts without buffers, which is what was asked for.
    }
}

std::vector<Remark> Runner::close() {
    try {
        if (m_connection && m_connection->buffers)
            m_connection->buffers->releaseOwn();
    } catch (const Failure& failure) {
        tell(m_listener.notice, fmt::format("As the buffers were released: {}.", failure.what()));
    }
    m_lostBuffers = false;
    m_lastOutputs.clear();
    m_previousOutputs.clear();
    return endWorker();
}

std::vector<Remark> Runner::endWorker() {
    const std::unique_ptr<Connection> ended = std::move(m_connection);
    if (!ended)
        return {};
    ended->worker.reset();
    if (m_tracing == Tracing::Off)
        return {};
    tell(m_listener.sessionEnded, m_sessions.back());
    return ended->buffers ? ended->watch.closingFindings() : std::vector<Remark>();
}

} // namespace clscope::lab
