#include "core/lab/tuning/sweep.h"

#include "core/base/words.h"
#include "core/lab/destinations.h"
#include "core/lab/errors.h"
#include "core/lab/experiment/build_options.h"
#include "core/lab/tuning/search.h"
#include "core/lab/tuning/trial.h"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include <sched.h>
#include <unistd.h>

namespace clscope::lab {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t maxUnbudgetedVariants = 10'000;
constexpr std::size_t buildSamples = 8;
/// The winner, and the runner-up that it is said to be faster than.
constexpr std::size_t checkedLeaders = 2;
constexpr std::uint64_t maxJobs = 64;
constexpr std::uint64_t maxDefaultJobs = 16;
/// Roughly what a context and a compiler take, on the device and on the host.
constexpr std::uint64_t workerOverheadBytes = 512 << 20;

bool hasBudget(const Sweep& sweep) {
    return sweep.budget > 0 || sweep.maxVariants > 0;
}

Strategy strategyOf(const Sweep& sweep) {
    if (sweep.strategy != Strategy::Default)
        return sweep.strategy;
    return hasBudget(sweep) ? Strategy::Guided : Strategy::All;
}

/// One for each processor, as long as their copies of the buffers leave half of the memory free.
std::uint64_t affordableJobs(const DeviceLimits& device, std::uint64_t bufferBytes) {
    cpu_set_t processors;
    const std::uint64_t count =
        sched_getaffinity(0, sizeof processors, &processors) == 0 ? CPU_COUNT(&processors) : 1;
    const std::uint64_t hostBytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    return std::min({count, maxDefaultJobs, device.globalBytes / 2 / (2 * bufferBytes + workerOverheadBytes),
                     hostBytes / 2 / (4 * bufferBytes + workerOverheadBytes)});
}

class SweepRun {
public:
    SweepRun(Runner& runner, const Experiment& experiment, const SweepProgress& progress)
        : m_runner(runner), m_experiment(experiment), m_progress(progress), m_space(experiment),
          m_search(m_space, strategyOf(experiment.sweep), experiment.sweep.seed) {
        if (m_space.size() > maxUnbudgetedVariants && !hasBudget(experiment.sweep))
            throw Error(fmt::format("the sweep has {}; past {} it needs a budget of time or of variants",
                                    counted(m_space.size(), "variant"), formatCount(maxUnbudgetedVariants)));
        if (experiment.sweep.jobs > maxJobs)
            throw Error(fmt::format("the limit on a sweep's jobs is {}", maxJobs));
        for (const std::string& local : experiment.sweep.local)
            concerning("the sweep's local size", [&] { checkSweptLocalSize(experiment, local, {}); });
        for (const auto& [name, values] : experiment.sweep.defines)
            if (!usesDefine(experiment, name))
                m_result.notes.push_back(
                    fmt::format("the sweep varies {}, which neither the code nor a size uses", name));
        checkSaves(experiment, {});
        m_result.total = m_space.size();
        m_result.fingerprint = fingerprintOf(experiment);
    }

    SweepResult run(const SweepResult& earlier) {
        const std::optional<std::size_t> original = m_space.find(ownSettingsOf(m_experiment));
        if (original)
            m_result.original = m_space[*original];
        if (earlier.fingerprint == m_result.fingerprint)
            resume(earlier);
        // A search might never come to the variant that the gain is measured from.
        if (original && !m_reference && strategyOf(m_experiment.sweep) != Strategy::All) {
            m_search.take(*original);
            ++m_begun;
            tryAsReference(*original);
        }
        while (!m_reference)
            if (const std::optional<std::size_t> variant = takeNext())
                tryAsReference(*variant);
            else
                break;
        if (m_reference) {
            tryTheRest();
            checkLeaders();
        }
        return finish();
    }

private:
    double elapsedSeconds() const {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - m_start).count();
    }

    /// Outputs are not saved with the results, so the reference runs once more.
    void resume(const SweepResult& earlier) {
        const Variant* reference = earlier.find(earlier.reference);
        if (!reference)
            return;
        Trial again = tryVariant(m_runner, m_turns, m_experiment, reference->settings, nullptr);
        if (!m_runner.stopped() && (!again.variant.isUsable() || again.variant.device != reference->device))
            return;
        std::ranges::copy(again.run.notes, std::back_inserter(m_result.notes));
        m_reference = std::move(again.run);
        m_result.reference = earlier.reference;
        if (earlier.original)
            m_result.original = earlier.original;
        for (const Variant& variant : earlier.variants) {
            if (const std::optional<std::size_t> index = m_space.find(variant.settings)) {
                ++m_begun;
                noteOutcome(*index, m_result.variants.emplace_back(variant));
            }
        }
        m_result.resumed = m_result.variants.size();
    }

    std::optional<std::size_t> takeNext() {
        const std::scoped_lock lock(m_mutex);
        const Sweep& sweep = m_experiment.sweep;
        if (m_runner.stopped() || m_exception ||
            (sweep.budget > 0 && m_begun > 0 && elapsedSeconds() >= sweep.budget) ||
            (sweep.maxVariants > 0 && m_begun >= sweep.maxVariants))
            return std::nullopt;
        ++m_begun;
        return m_search.next();
    }

    void noteOutcome(std::size_t index, const Variant& variant) {
        m_begun -= variant.verdict == Verdict::Skipped ? 1 : 0;
        m_search.record(index,
                        variant.isUsable() ? std::optional<double>(variant.time->median()) : std::nullopt);
    }

    void report(Variant variant) {
        m_result.variants.push_back(std::move(variant));
        m_result.seconds = elapsedSeconds();
        m_progress(m_result);
    }

    void tryAsReference(std::size_t index) {
        Trial trial = tryVariant(m_runner, m_turns, m_experiment, m_space[index], nullptr);
        if (m_runner.stopped())
            return;
        noteOutcome(index, trial.variant);
        if (trial.variant.isUsable()) {
            m_result.reference = trial.variant.settings;
            std::ranges::copy(trial.run.notes, std::back_inserter(m_result.notes));
            m_reference = std::move(trial.run);
        }
        report(std::move(trial.variant));
    }

    /// A runner that cannot get at the device, as when that admits one process, leaves the work to the
    /// others.
    bool canJoin(Runner& runner) {
        DeviceTurns::Turn turn(m_turns);
        turn.change(DeviceUse::Shared);
        try {
            runner.open(withSettings(m_experiment, *m_result.reference));
            return true;
        } catch (const std::runtime_error&) {
            return false;
        }
    }

    /// On a thread of its own.
    void work(Runner& runner) {
        std::exception_ptr exception;
        try {
            for (const bool joined = &runner == &m_runner || canJoin(runner); joined;) {
                const std::optional<std::size_t> index = takeNext();
                if (!index)
                    break;
                Variant variant =
                    tryVariant(runner, m_turns, m_experiment, m_space[*index], &*m_reference).variant;
                const std::scoped_lock lock(m_mutex);
                if (m_runner.stopped())
                    break;
                noteOutcome(*index, variant);
                m_unreported.push_back(std::move(variant));
                m_news.notify_one();
            }
        } catch (...) {
            exception = std::current_exception();
        }
        const std::scoped_lock lock(m_mutex);
        if (exception)
            m_exception = exception;
        --m_working;
        m_news.notify_one();
    }

    std::size_t jobCount() {
        std::uint64_t jobs = m_experiment.sweep.jobs;
        const std::size_t left = m_space.size() - m_result.variants.size();
        if (jobs == 0 && !m_runner.stopped()) {
            // Starting a worker takes about as long as a variant.
            const DeviceLimits device = m_runner.open(withSettings(m_experiment, *m_result.reference));
            jobs = std::min(affordableJobs(device, m_reference->memory.requestedBytes), left / 2);
        }
        return std::max<std::size_t>(1, std::min(jobs, left));
    }

    void tryTheRest() {
        std::vector<std::unique_ptr<Runner>> others(jobCount() - 1);
        std::ranges::generate(others, [this] { return m_runner.sibling(); });
        m_working = others.size() + 1;
        std::vector<std::jthread> threads;
        threads.emplace_back([this] { work(m_runner); });
        for (const std::unique_ptr<Runner>& other : others)
            threads.emplace_back([this, &other] {
                work(*other);
                DeviceTurns::Turn turn(m_turns);
                turn.change(DeviceUse::Shared);
                other->close();
            });

        for (bool working = true; working;) {
            std::unique_lock lock(m_mutex);
            m_news.wait_for(lock, 20ms, [this] { return !m_unreported.empty() || m_working == 0; });
            working = m_working > 0;
            std::vector<Variant> finished = std::exchange(m_unreported, {});
            lock.unlock();
            for (Variant& variant : finished)
                report(std::move(variant));
        }
        if (m_exception)
            std::rethrow_exception(m_exception);
    }

    /// Skipping work or overrunning an array is a way to be fast, so the fastest variants get the kernel
    /// checks. One that fails them makes way for the next.
    void checkLeaders() {
        std::size_t standing = 0;
        for (const Variant* leader : m_result.ranking()) {
            if (standing == checkedLeaders || m_runner.stopped())
                return;
            Variant& variant = m_result.variants[leader - m_result.variants.data()];
            if (variant.kernelChecks != KernelChecks::Passed) {
                // A new worker has the whole budget of time for its checks, as a lone run has.
                const std::unique_ptr<Runner> fresh = m_runner.sibling();
                std::ranges::copy(
                    checkKernelsOf(variant, canJoin(*fresh) ? *fresh : m_runner, m_experiment, *m_reference),
                    std::back_inserter(m_result.notes));
            }
            standing += variant.isUsable() ? 1 : 0;
        }
    }

    SweepResult finish() {
        using enum SweepResult::State;
        std::vector<Variant>& variants = m_result.variants;
        const SweepResult::State unfinished = m_runner.stopped() ? Stopped : BudgetSpent;
        const Variant* fastest = m_result.fastest();
        const bool leaderWaits = fastest && fastest->kernelChecks == KernelChecks::NotTried;
        m_result.state = variants.size() == m_result.total && !leaderWaits ? Complete : unfinished;
        m_result.seconds = elapsedSeconds();
        std::ranges::sort(variants, {},
                          [this](const Variant& variant) { return m_space.find(variant.settings); });
        // When every variant is refused, the mistake is in the experiment rather than in a variant.
        if (m_result.state == Complete &&
            std::ranges::count(variants, Verdict::Skipped, &Variant::verdict) == std::ssize(variants))
            throw Error(variants[0].failure);
        return std::move(m_result);
    }

    Runner& m_runner;
    const Experiment& m_experiment;
    const SweepProgress& m_progress;
    const std::chrono::steady_clock::time_point m_start = std::chrono::steady_clock::now();
    const VariantSpace m_space;
    SweepResult m_result;
    std::optional<RunResult> m_reference;
    DeviceTurns m_turns;

    std::mutex m_mutex; ///< Guards what follows.
    std::condition_variable m_news;
    Search m_search;
    std::uint64_t m_begun = 0; ///< Variants taken, less those that were skipped.
    std::size_t m_working = 0;
    std::vector<Variant> m_unreported;
    std::exception_ptr m_exception;
};

} // namespace

RunResult buildAnyVariant(Runner& runner, const Experiment& experiment) {
    if (experiment.sweep.empty())
        return runner.build(experiment);
    const VariantSpace space(experiment);
    RunResult first = runner.build(experimentFor(experiment, space[0]));
    for (std::size_t sample = 1; !first.passed() && sample < std::min(space.size(), buildSamples); ++sample) {
        const std::size_t variant = sample * (space.size() - 1) / (std::min(space.size(), buildSamples) - 1);
        if (RunResult other = runner.build(experimentFor(experiment, space[variant])); other.passed())
            return other;
    }
    return first;
}

SweepResult runSweep(Runner& runner, const Experiment& experiment, const SweepProgress& progress,
                     const SweepResult& earlier) {
    return SweepRun(runner, experiment, progress).run(earlier);
}

} // namespace clscope::lab
