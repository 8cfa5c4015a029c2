#include "app/cli/run_options.h"
#include "app/cli/subcommand.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/words.h"
#include "core/lab/code_hints.h"
#include "core/lab/destinations.h"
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

/// Everything goes out through here, since names, paths, logs and what kernels print are others' text.
void print(std::FILE* stream, const std::string& text) {
    std::fputs(printable(text).c_str(), stream);
    std::fflush(stream);
}

void say(const std::string& text) {
    print(stdout, text);
}

void warn(const std::string& text) {
    print(stderr, fmt::format("note: {}\n", text));
}

/// The last worker's session goes to the file asked for; those of lost workers go beside it.
void keepSessions(const std::vector<fs::path>& sessions, const fs::path& target) {
    for (std::size_t index = 0; index < sessions.size(); ++index) {
        if (!exists(sessions[index]))
            continue;
        const bool last = index + 1 == sessions.size();
        const std::string numbered =
            fmt::format("{}-lost{}{}", target.stem().string(), index + 1, target.extension().string());
        try {
            record::SessionClaim claim(last ? target : target.parent_path() / numbered, {});
            fs::copy_file(sessions[index], claim.draft().path(), fs::copy_options::overwrite_existing);
            claim.draft().commit();
        } catch (const Error& error) {
            if (last)
                throw;
            warn(fmt::format("the session of a lost worker is not kept: {}", error.what()));
        }
    }
}

/// Empty if they are not kept.
fs::path resultsFileOf(const RunFlags& flags, const lab::Experiment& experiment) {
    if (!flags.results.empty() || !flags.sweeping() || experiment.file.empty() || lab::isExample(experiment))
        return flags.results;
    return lab::resultsFileOf(experiment.file);
}

lab::Language languageOf(const RunFlags& flags) {
    return flags.emit == "c" ? lab::Language::C : lab::Language::Python;
}

/// Refuses, before any kernel runs, whatever the command could not write or must not replace.
void checkDestinations(const RunFlags& flags, const lab::Experiment& experiment,
                       const lab::Program& program) {
    const fs::path results = resultsFileOf(flags, experiment);
    lab::checkSaves(experiment, program, {flags.output, results});
    for (const lab::BufferSpec& spec : experiment.buffers)
        if (!spec.save.empty() && flags.emit.empty())
            const DraftFile canBeWritten(lab::savedFileOf(experiment, spec));
    if (!results.empty()) {
        if (flags.results.empty())
            lab::requireBelowFolder(results, experiment);
        lab::requireNoInput(results, experiment, program);
        lab::requireResultsOrNothing(results);
    }
    if (flags.output.empty())
        return;
    if (!results.empty() &&
        weakly_canonical(absolute(results)) == weakly_canonical(fs::absolute(flags.output)))
        throw Error(flags.output + " would be written twice; give each output a name of its own");
    lab::requireNoInput(flags.output, experiment, program);
    if (flags.emit.empty()) {
        const record::SessionClaim canBeWritten(flags.output, {});
    } else {
        lab::requireEmittedOrNothing(flags.output, languageOf(flags));
        const DraftFile canBeWritten(flags.output);
    }
}

/// Keeps the results on disk as they come, so that even a sweep that is killed can be resumed.
lab::SweepResult sweepAndKeep(const RunFlags& flags, lab::Runner& runner, const lab::Experiment& experiment) {
    fs::path file = resultsFileOf(flags, experiment);
    if (file.empty() && flags.resume)
        throw Error("--resume needs --results FILE here");
    lab::SweepResult earlier;
    try {
        if (!file.empty() && !flags.restart)
            earlier = lab::loadResults(file);
    } catch (const Error& error) {
        warn(fmt::format("the sweep starts anew, because {}", error.what()));
    }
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

void emitProgram(const RunFlags& flags, lab::Runner& runner, const lab::Experiment& experiment,
                 lab::RunResult& result) {
    lab::RunResult build = runner.build(experiment);
    if (!build.passed()) {
        result.failure = build.failure;
        return;
    }
    lab::emitProgram(experiment, build, languageOf(flags), flags.output);
    result.saved = build.saved;
    if (!flags.sweeping()) // A sweep has had the same notes.
        result.notes = build.notes;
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
    checkDestinations(flags, experiment, {});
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
        print(stderr, lab::describeBuildLog(result.program.log, experiment.source) + '\n');
    if (result.passed()) { // The build tells which arguments are buffers, and which files are included.
        addOutputs(flags, result.program, experiment);
        checkDestinations(flags, experiment, result.program);
    }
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
        print(stderr, fmt::format("clscope: {}\n", result.failure));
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
