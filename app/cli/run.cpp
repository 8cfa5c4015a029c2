#include "app/cli/run_options.h"
#include "app/cli/subcommand.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/lab/code_hints.h"
#include "core/lab/emit/emit.h"
#include "core/lab/examples.h"
#include "core/lab/printing/printing.h"
#include "core/lab/tuning/sweep.h"
#include "core/record/session_claim.h"

#include <fmt/format.h>

#include <csignal>

namespace clscope::cli {
namespace {
namespace fs = std::filesystem;

/// The last worker's session goes to the file asked for; those of lost workers go beside it.
void keepSessions(const std::vector<fs::path>& sessions, const fs::path& target) {
    for (std::size_t index = 0; index < sessions.size(); ++index) {
        if (!exists(sessions[index]))
            continue;
        const std::string numbered =
            fmt::format("{}-lost{}{}", target.stem().string(), index + 1, target.extension().string());
        DraftFile draft(index + 1 == sessions.size() ? target : target.parent_path() / numbered);
        fs::copy_file(sessions[index], draft.path(), fs::copy_options::overwrite_existing);
        draft.commit();
    }
}

/// Lets Ctrl+C end the worker in good order, for as long as it lives.
class StopOnSignal {
public:
    explicit StopOnSignal(lab::Runner& runner) {
        s_runner = &runner;
        handleWith([](int signal) {
            s_signal = signal;
            s_runner->stop();
        });
    }
    ~StopOnSignal() { handleWith(SIG_DFL); }

    static int received() { return s_signal; }

private:
    static void handleWith(void (*handler)(int)) {
        for (const int signal : {SIGINT, SIGTERM, SIGPIPE})
            std::signal(signal, handler);
    }

    static inline lab::Runner* s_runner = nullptr;
    static inline volatile std::sig_atomic_t s_signal = 0;
};

void say(const std::string& text) {
    std::fwrite(text.data(), 1, text.size(), stdout);
    std::fflush(stdout);
}

void warn(const std::string& text) {
    fmt::print(stderr, "note: {}\n", text);
}

/// Keeps the results on disk as they come, so that even a sweep that is killed can be resumed.
lab::SweepResult sweepAndKeep(const RunFlags& flags, lab::Runner& runner, const lab::Experiment& experiment) {
    fs::path file = flags.results;
    if (file.empty() && !experiment.file.empty() && !lab::isExample(experiment))
        file = lab::resultsFileOf(experiment.file);
    if (file.empty() && flags.resume)
        throw Error("--resume needs --results FILE here");
    lab::SweepResult earlier = file.empty() || flags.restart ? lab::SweepResult() : lab::loadResults(file);
    if (!flags.resume && earlier.state != lab::SweepResult::State::Stopped)
        earlier = {};

    auto kept = std::chrono::steady_clock::time_point();
    const auto keep = [&](const lab::SweepResult& result) {
        try {
            if (!file.empty() && !result.variants.empty())
                lab::saveResults(result, file);
        } catch (const Error& error) {
            warn(fmt::format("the results are not kept: {}", error.what()));
            file.clear();
        }
        kept = std::chrono::steady_clock::now();
    };
    const auto progress = [&](const lab::SweepResult& sofar) {
        if (!flags.json && sofar.resumed > 0 && sofar.variants.size() == sofar.resumed + 1)
            say(fmt::format("resuming after {}; --restart would discard them\n",
                            counted(sofar.resumed, "variant")));
        if (!flags.json)
            say(fmt::format("[{}/{}] {}\n", sofar.variants.size(), sofar.total,
                            lab::describeVariant(sofar.variants.back())));
        if (std::chrono::steady_clock::now() - kept > std::chrono::seconds(2))
            keep(sofar);
    };
    const lab::SweepResult result = lab::runSweep(runner, experiment, progress, earlier);
    keep(result);
    return result;
}

lab::Language languageOf(const RunFlags& flags) {
    return flags.emit == "c" ? lab::Language::C : lab::Language::Python;
}

void emitProgram(const RunFlags& flags, lab::Runner& runner, const lab::Experiment& experiment,
                 lab::RunResult& result) {
    const lab::RunResult build = runner.build(experiment);
    if (!build.passed()) {
        result.failure = build.failure;
        return;
    }
    for (const fs::path& file : lab::emitProgram(experiment, build, languageOf(flags), flags.output))
        result.saved.push_back(file);
}

/// A source may need definitions that only its sweep gives. It then gets those of the first variant.
lab::RunResult buildAsItStands(lab::Runner& runner, lab::Experiment& experiment) {
    lab::RunResult result = runner.build(experiment);
    const auto isSwept = [&](const auto& define) {
        return lab::valueOf(experiment.sweep.defines, define.first);
    };
    if (result.passed() || std::ranges::none_of(lab::missingDefinesIn(result.program.log), isSwept))
        return result;
    const lab::Settings first{lab::VariantSpace(experiment)[0].defines};
    warn("the source needs values from its sweep, so this is the variant " + first.label());
    experiment = lab::withSettings(experiment, first);
    return runner.build(experiment);
}

int runExperiment(const RunFlags& flags) {
    lab::Experiment experiment = experimentOf(flags);
    if (flags.emit.empty())
        record::requireSessionOrNothing(flags.output);
    else
        lab::requireEmittedOrNothing(flags.output, languageOf(flags));
    if (!flags.output.empty())
        const DraftFile failsNowRatherThanAfterTheRun(flags.output);
    const bool sweeping = flags.sweeping();
    lab::Listener listener;
    if (!flags.json && !sweeping) {
        listener.printed = say;
        listener.stepDone = [](const lab::StepResult& step, const lab::MemoryStatus&) {
            say(lab::describeStep(step));
        };
    }
    lab::Runner runner(listener);
    const StopOnSignal stopper(runner);

    lab::RunResult result =
        sweeping ? lab::buildAnyVariant(runner, experiment) : buildAsItStands(runner, experiment);
    if (!result.program.log.empty() && !flags.json)
        fmt::print(stderr, "{}\n", lab::describeBuildLog(result.program.log, experiment.source));
    if (result.passed())
        addOutputs(flags, result.program, experiment);
    std::optional<lab::SweepResult> sweep;
    if (sweeping && (result.passed() || (flags.saves.empty() && flags.expectations.empty()))) {
        sweep = sweepAndKeep(flags, runner, experiment);
        result.failure = sweep->failure();
        result.notes = sweep->notes;
        if (!flags.emit.empty() && sweep->fastest() && !runner.stopped())
            emitProgram(flags, runner, lab::withSettings(experiment, sweep->fastest()->settings), result);
    } else if (result.passed() && !flags.emit.empty()) {
        emitProgram(flags, runner, experiment, result);
    } else if (result.passed()) {
        if (!flags.json)
            say(fmt::format("device {} {}\n", result.deviceId, result.deviceName));
        result = runner.run(experiment, {.profiles = flags.profiles});
    }

    const std::vector<lab::Remark> closing = runner.close();
    if (!flags.session().empty())
        keepSessions(runner.sessions(), flags.session());
    for (const std::string& note : result.notes)
        warn(note);
    if (flags.json)
        say(lab::toJson(experiment, result, sweep, closing));
    else
        say((sweep ? lab::describeSweep(experiment, *sweep) : "") +
            lab::describeOutputs(experiment, result, closing));
    if (!result.passed())
        fmt::print(stderr, "clscope: {}\n", result.failure);
    if (StopOnSignal::received())
        return 128 + StopOnSignal::received();
    return result.passed() ? 0 : 1;
}

const Subcommand runCommand("run", [](CLI::App& app) -> Subcommand::Action {
    app.description("Run or tune an experiment, or one kernel of a source file");
    const auto flags = std::make_shared<RunFlags>();
    addRunOptions(app, *flags);
    return [flags] { return runExperiment(*flags); };
});

} // namespace
} // namespace clscope::cli
