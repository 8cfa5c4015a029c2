#include "app/cli/run_options.h"

#include "core/base/error.h"
#include "core/base/words.h"
#include "core/data/formats.h"
#include "core/lab/arguments.h"
#include "core/lab/experiment/file.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace clscope::cli {
namespace fs = std::filesystem;

namespace {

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

lab::Sweep sweepOf(const RunFlags& flags, lab::Sweep sweep) {
    const lab::Pairs defines = assignmentsOf("--sweep-define", flags.sweptDefines);
    if (!flags.sweptLocal.empty() || !defines.empty() || !flags.sweptDevices.empty()) {
        sweep = {sweep.step, flags.sweptLocal, defines, flags.sweptDevices};
    } else if (!flags.sweep) {
        if (flags.budget || flags.maxVariants || flags.seed || flags.jobs || flags.resume || flags.restart ||
            !flags.constraints.empty() || !(flags.strategy + flags.results).empty())
            throw Error(
                "the options of a sweep need --sweep, --sweep-define, --sweep-local or --sweep-device");
    } else if (sweep.empty()) {
        throw Error(flags.file + ": it has no [sweep]");
    }
    sweep.constraints.insert(sweep.constraints.end(), flags.constraints.begin(), flags.constraints.end());
    for (int index = 0; index < lab::strategyCount; ++index)
        if (nameOf(static_cast<lab::Strategy>(index)) == flags.strategy)
            sweep.strategy = static_cast<lab::Strategy>(index);
    sweep.budget = flags.budget.value_or(sweep.budget);
    sweep.maxVariants = flags.maxVariants.value_or(sweep.maxVariants);
    sweep.seed = flags.seed.value_or(sweep.seed);
    // A session holds the calls of one worker, and would lack the variants that others ran.
    sweep.jobs = flags.jobs.value_or(flags.session().empty() ? sweep.jobs : 1);
    return sweep;
}

} // namespace

lab::Experiment experimentOf(const RunFlags& flags) {
    lab::Experiment experiment = lab::loadExperiment(flags.file);
    if (experiment.file.empty()) {
        experiment.folder = fs::current_path();
        experiment.source = flags.file;
        experiment.steps = {{.kernel = flags.kernel,
                             .global = flags.global,
                             .local = flags.local,
                             .offset = flags.offset,
                             .arguments = assignmentsOf("--arg", flags.arguments),
                             .roundUp = flags.roundUp,
                             .flops = flags.flops}};
        if (flags.global.empty())
            throw Error(
                "--global is required to run a source: the number of work-items, like 1024 or 640,480");
    } else if (!(flags.kernel + flags.global + flags.local + flags.offset + flags.flops).empty() ||
               flags.roundUp || !flags.arguments.empty()) {
        throw Error("--kernel, --global, --local, --offset, --round-up, --flops and --arg are for a source; "
                    "an experiment has its own steps");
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
    experiment.sweep = sweepOf(flags, experiment.sweep);
    if (flags.profiles && (flags.sweeping() || !flags.emit.empty()))
        throw Error("--profile-kernels is for a single run, not for a sweep or --emit");
    return experiment;
}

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
        if (path.empty())
            throw Error(fmt::format("--save: '{}' needs the name of a file", name));
        buffer("--save", name).save =
            weakly_canonical(fs::absolute(path).parent_path()) / fs::path(path).filename();
        buffer("--save", name).savesAnywhere = true;
        if (data::formatOf(path) == data::Format::Png)
            shapeAsPicture(buffer("--save", name), flags.global);
    }
    for (const auto& [name, path] : assignmentsOf("--expect", flags.expectations))
        buffer("--expect", name)
            .startExpecting('@' + fs::absolute(path.substr(path.starts_with('@') ? 1 : 0)).string());
    for (lab::BufferSpec& spec : experiment.buffers) {
        spec.automaticTolerance =
            (spec.automaticTolerance || experiment.file.empty()) && !flags.absolute && !flags.relative;
        spec.tolerance = {flags.absolute.value_or(spec.tolerance.absolute),
                          flags.relative.value_or(spec.tolerance.relative)};
    }
}

void addRunOptions(CLI::App& app, RunFlags& flags) {
    app.footer(
        "VALUE is a number, a vector (1,2,3,4), @FILE (.npy, .npz, a table, a picture or raw bytes), "
        "zeros:N,\n"
        "iota:N, random:N or local:BYTES. N counts elements of the parameter's own type; ROWSxCOLUMNS gives "
        "a\n"
        "shape. Sizes may be expressions over scalar arguments and -D values, as in --global 'N, M / WPT'.");
    const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
        return app.add_option(name, value, help)->type_name(type)->allow_extra_args(false);
    };
    add("file", flags.file, "FILE", "EXPERIMENT.toml or SOURCE.cl")->required();
    add("--kernel", flags.kernel, "NAME", "The kernel, if the source has several");
    add("--global", flags.global, "N[,N[,N]]", "The global work size");
    add("--local", flags.local, "N[,N[,N]]", "The local work size (default: the driver's choice)");
    add("--offset", flags.offset, "N[,N[,N]]", "The global work offset");
    app.add_flag("--round-up", flags.roundUp, "Round the global size up to a multiple of the local size");
    add("--options", flags.options, "TEXT", "Build options");
    add("--arg", flags.arguments, "NAME=VALUE", "A kernel argument")->allow_extra_args(true);
    add("--save", flags.saves, "NAME=PATH", "Save a buffer as .npy, .csv, .png or raw bytes");
    add("--expect", flags.expectations, "NAME=PATH", "Compare a buffer with a file");
    add("--atol", flags.absolute, "X", "The absolute tolerance of comparisons")
        ->check(CLI::NonNegativeNumber);
    add("--rtol", flags.relative, "X",
        "The relative tolerance of comparisons (without either: one that suits the type)")
        ->check(CLI::NonNegativeNumber);
    add("--repeat", flags.repeat, "N", "Time N more launches, with the inputs restored before each");
    add("--warmup", flags.warmup, "N", "Untimed launches before those (default: 1)");
    add("--flops", flags.flops, "EXPRESSION", "The operations of one launch, for GFLOP/s");
    app.add_flag("--profile-kernels", flags.profiles,
                 "Measure each kernel line's time and work, and say what bounds the kernel");
    add("--timeout", flags.timeout, "SECONDS", "Give up on a build or launch after this long");
    add("--device", flags.device, "NAME|P:D",
        "The device (default: the first GPU, or else the first device)");
    CLI::Option* output = add("-o,--output", flags.output, "FILE",
                              "Keep the worker's session; with --emit, the program to write");
    add("--emit", flags.emit, "LANGUAGE",
        "Write a host program in place of running; after a sweep, of the fastest variant")
        ->transform(CLI::IsMember({"c", "python"}, CLI::ignore_case))
        ->needs(output);
    app.add_flag("--json", flags.json, "Print the result as JSON");

    app.option_defaults()->group("Sweep");
    app.add_flag("--sweep", flags.sweep, "Run the experiment's [sweep]");
    add("--sweep-local", flags.sweptLocal, "N[,N[,N]]", "A local size to try; give it once for each");
    add("--sweep-define", flags.sweptDefines, "NAME=A,B,...", "Values of a -D option to try");
    add("--sweep-device", flags.sweptDevices, "NAME|P:D", "A device to try; give it once for each");
    add("--constraint", flags.constraints, "EXPRESSION",
        "Leave out the combinations for which this is false");
    add("--budget", flags.budget, "SECONDS", "Begin no variant after this long")
        ->check(CLI::NonNegativeNumber);
    add("--max-variants", flags.maxVariants, "N", "Try no more variants than this");
    add("--strategy", flags.strategy, "NAME",
        "The order of the variants (default: guided under either limit, else all)")
        ->transform(CLI::IsMember({"all", "random", "guided"}, CLI::ignore_case));
    add("--seed", flags.seed, "N", "The seed of random and guided");
    add("--jobs", flags.jobs, "N", "Variants that compile at once (default: one for each processor)");
    add("--results", flags.results, "FILE", "Where the results are kept (default: beside the experiment)");
    CLI::Option* resume =
        app.add_flag("--resume", flags.resume, "Keep earlier results, even of a sweep that was not stopped");
    app.add_flag("--restart", flags.restart, "Discard the results of a stopped sweep")->excludes(resume);
}

} // namespace clscope::cli
