#include "app/cli/subcommand.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/words.h"
#include "core/data/formats.h"
#include "core/lab/arguments.h"
#include "core/lab/experiment/file.h"
#include "core/lab/printing.h"

#include <fmt/format.h>

#include <csignal>

namespace clscope::cli {
namespace {
namespace fs = std::filesystem;

struct RunFlags {
    std::string file, kernel, global, local, offset, options, device, session;
    std::vector<std::string> arguments, saves, expectations, sweptLocal, sweptDefines, sweptDevices;
    std::optional<std::uint64_t> warmup, repeat;
    std::optional<double> timeout, absolute, relative;
    bool json = false;
    bool sweep = false;
};

lab::Pairs assignmentsOf(std::string_view flag, const std::vector<std::string>& texts) {
    lab::Pairs pairs;
    for (const std::string& text : texts) {
        const std::size_t equals = text.find('=');
        if (equals == 0 || equals == std::string::npos)
            throw Error(fmt::format("{} takes NAME=VALUE, not '{}'", flag, text));
        if (lab::valueOf(pairs, text.substr(0, equals)))
            throw Error(fmt::format("{} names '{}' twice", flag, text.substr(0, equals)));
        pairs.emplace_back(text.substr(0, equals), text.substr(equals + 1));
    }
    return pairs;
}

lab::Experiment experimentOf(const RunFlags& flags) {
    lab::Experiment experiment = lab::loadExperiment(flags.file);
    if (experiment.file.empty()) {
        experiment.folder = fs::current_path();
        experiment.source = flags.file;
        experiment.steps = {{.kernel = flags.kernel,
                             .global = flags.global,
                             .local = flags.local,
                             .offset = flags.offset,
                             .arguments = assignmentsOf("--arg", flags.arguments)}};
        if (flags.global.empty())
            throw Error(
                "--global is required to run a source: the number of work-items, like 1024 or 640,480");
    } else if (!(flags.kernel + flags.global + flags.local + flags.offset).empty() ||
               !flags.arguments.empty()) {
        throw Error("--kernel, --global, --local, --offset and --arg are for a source; an experiment has its "
                    "own steps");
    } else if (experiment.steps.empty()) {
        throw Error(flags.file + ": it has no [[step]]");
    }
    if (!flags.options.empty())
        experiment.options += (experiment.options.empty() ? "" : " ") + flags.options;
    if (!flags.device.empty())
        experiment.device = flags.device;
    lab::Measure& measure = experiment.measure;
    measure = {flags.warmup.value_or(measure.warmup), flags.repeat.value_or(measure.repeat),
               flags.timeout.value_or(measure.timeout)};
    const lab::Sweep sweep{experiment.sweep.step, flags.sweptLocal,
                           assignmentsOf("--sweep-define", flags.sweptDefines), flags.sweptDevices};
    if (!sweep.empty())
        experiment.sweep = sweep;
    else if (!flags.sweep)
        experiment.sweep = {};
    else if (experiment.sweep.empty())
        throw Error(flags.file + ": it has no [sweep]");
    return experiment;
}

/// "zeros:N" saved as a picture has the rows and columns of the work.
void shapeAsPicture(lab::BufferSpec& spec, const std::string& global) {
    const std::vector<std::string> sizes = split(global, ",x");
    const std::uint64_t count = parseCount(spec.shape).value_or(0);
    const std::uint64_t pixels =
        sizes.size() == 2 ? parseCount(sizes[0]).value_or(0) * parseCount(sizes[1]).value_or(0) : 0;
    if (count > 0 && pixels > 0 && count % pixels == 0 && count / pixels <= 4)
        spec.shape = fmt::format("{}x{}{}", sizes[1], sizes[0],
                                 count > pixels ? fmt::format("x{}", count / pixels) : "");
}

/// Needs the build, which tells which arguments are buffers.
void addOutputs(const RunFlags& flags, const lab::Program& program, lab::Experiment& experiment) {
    lab::declareInlineBuffers(experiment, program);
    if (experiment.file.empty()) {
        lab::Step& step = experiment.steps[0];
        step.kernel = lab::kernelOf(program, step).name;
        lab::checkArgumentNames(step, lab::kernelOf(program, step));
    }
    const auto buffer = [&](std::string_view flag, const std::string& name) -> lab::BufferSpec& {
        const std::string* alias = lab::valueOf(experiment.steps[0].arguments, name);
        lab::BufferSpec* spec = experiment.buffer(alias && !experiment.buffer(name) ? *alias : name);
        if (!spec)
            throw Error(fmt::format("{}: '{}' is not a buffer", flag, name));
        return *spec;
    };
    for (const auto& [name, path] : assignmentsOf("--save", flags.saves)) {
        const DraftFile failsNowRatherThanAfterTheRun(path);
        buffer("--save", name).save = fs::absolute(path);
        if (data::formatOf(path) == data::Format::Png)
            shapeAsPicture(buffer("--save", name), flags.global);
    }
    for (const auto& [name, path] : assignmentsOf("--expect", flags.expectations))
        buffer("--expect", name).expect =
            '@' + fs::absolute(path.substr(path.starts_with('@') ? 1 : 0)).string();
    for (lab::BufferSpec& spec : experiment.buffers)
        spec.tolerance = {flags.absolute.value_or(spec.tolerance.absolute),
                          flags.relative.value_or(spec.tolerance.relative)};
}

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

int runExperiment(const RunFlags& flags) {
    lab::Experiment experiment = experimentOf(flags);
    if (!flags.session.empty())
        const DraftFile failsNowRatherThanAfterTheRun(flags.session);
    const bool sweeping = !experiment.sweep.empty();
    lab::Listener listener;
    if (!flags.json && !sweeping) {
        listener.printed = say;
        listener.stepDone = [](const lab::StepResult& step, const lab::MemoryStatus&) {
            say(lab::describeStep(step));
        };
    }
    lab::Runner runner(listener);
    const StopOnSignal stopper(runner);

    // A sweep's first definitions stand in for those that the source cannot be built without.
    lab::RunResult result = runner.build(lab::firstVariantOf(experiment));
    if (!result.program.log.empty() && !flags.json)
        fmt::print(stderr, "{}\n", lab::describeBuildLog(result.program.log, experiment.source));
    if (result.passed())
        addOutputs(flags, result.program, experiment);
    std::optional<lab::SweepResult> sweep;
    if (sweeping && (result.passed() || flags.saves.empty())) {
        sweep = lab::runSweep(runner, experiment, [&](const lab::SweepResult& sofar) {
            if (!flags.json && !sofar.variants.empty())
                say(fmt::format("[{}/{}] {}\n", sofar.variants.size(), sofar.total,
                                lab::describeVariant(sofar.variants.back())));
        });
        result.failure = sweep->failure();
    } else if (result.passed()) {
        if (!flags.json)
            say(fmt::format("device {} {}\n", result.deviceId, result.deviceName));
        result = runner.run(experiment);
    }

    const std::vector<lab::Remark> closing = runner.close();
    if (!flags.session.empty())
        keepSessions(runner.sessions(), flags.session);
    say(flags.json ? lab::toJson(result, sweep, closing)
        : sweep    ? lab::describeSweep(*sweep)
                   : lab::describeOutputs(result, closing));
    if (!result.passed())
        fmt::print(stderr, "clscope: {}\n", result.failure);
    return StopOnSignal::received() ? 128 + StopOnSignal::received() : result.passed() ? 0 : 1;
}

const Subcommand runCommand("run", [](CLI::App& app) -> Subcommand::Action {
    app.description("Run an experiment, or one kernel of a source file");
    app.footer("VALUE is a number, a vector (1,2,3,4), @FILE (.npy, .csv, .png, anything else raw), zeros:N, "
               "iota:N,\n"
               "random:N or local:BYTES. N counts elements of the parameter's own type; ROWSxCOLUMNS gives a "
               "shape.");
    const auto flags = std::make_shared<RunFlags>();
    const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
        return app.add_option(name, value, help)->type_name(type)->allow_extra_args(false);
    };
    add("file", flags->file, "FILE", "EXPERIMENT.toml or SOURCE.cl")->required();
    add("--kernel", flags->kernel, "NAME", "The kernel, if the source has several");
    add("--global", flags->global, "N[,N[,N]]", "The global work size");
    add("--local", flags->local, "N[,N[,N]]", "The local work size (default: the driver's choice)");
    add("--offset", flags->offset, "N[,N[,N]]", "The global work offset");
    add("--options", flags->options, "TEXT", "Build options");
    add("--arg", flags->arguments, "NAME=VALUE", "A kernel argument")->allow_extra_args(true);
    add("--save", flags->saves, "NAME=PATH", "Save a buffer as .npy, .csv, .png or raw bytes");
    add("--expect", flags->expectations, "NAME=PATH", "Compare a buffer with a file");
    add("--atol", flags->absolute, "X", "The absolute tolerance of comparisons");
    add("--rtol", flags->relative, "X", "The relative tolerance of comparisons");
    add("--repeat", flags->repeat, "N", "Time N more launches, with the inputs restored before each");
    add("--warmup", flags->warmup, "N", "Untimed launches before those (default: 1)");
    add("--timeout", flags->timeout, "SECONDS", "Give up on a build or launch after this long");
    add("--device", flags->device, "NAME|P:D",
        "The device (default: the first GPU, or else the first device)");
    app.add_flag("--sweep", flags->sweep, "Run the experiment's [sweep]");
    add("--sweep-local", flags->sweptLocal, "N[,N[,N]]", "A local size to try; give it once for each");
    add("--sweep-define", flags->sweptDefines, "NAME=A,B,...", "Values of a -D option to try");
    add("--sweep-device", flags->sweptDevices, "NAME|P:D", "A device to try; give it once for each");
    add("-o,--output", flags->session, "FILE", "Keep the worker's session");
    app.add_flag("--json", flags->json, "Print the result as JSON");
    return [flags] { return runExperiment(*flags); };
});

} // namespace
} // namespace clscope::cli
