#include "app/cli/replay_options.h"
#include "app/cli/subcommand.h"
#include "core/base/files.h"
#include "core/base/words.h"
#include "core/data/formats.h"
#include "core/debug/printing/printing.h"
#include "core/model/launch_numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace clscope::cli {
namespace {

using debug::Replay;
using report::Json;

constexpr std::uint64_t stepsByDefault = 100'000, mostListedItems = 100'000, largestKernelFile = 64 << 20;

struct DebugOptions : ReplayOptions {
    std::string launch;
    std::string item;
    std::string steps;
    std::string line;
    std::optional<std::string> where;
    std::optional<std::string> watch;
    std::string output;
    std::string otherDevice;
    std::string otherSource;
    bool inDouble = false;

    bool compares() const { return inDouble || !otherDevice.empty() || !otherSource.empty(); }
};

/// Prints an answer, with what is to be said of its replay.
int answer(const DebugOptions& options, Replay& replay, debug::Verdict verdict, const Json& fields,
           const std::string& text) {
    Json json{{"replay", nameOf(verdict)},
              {"remark", replay.describe(verdict)},
              {"endless_loops", jsonOf(replay.endlessLoops())}};
    json.update(fields);
    fmt::print("{}", options.asJson ? report::dumped(json)
                                    : text + textOf(replay.launch().grid, replay.endlessLoops()) +
                                          printable(replay.describe(verdict)) + '\n');
    return 0;
}

/// The first step, and the one after the last.
std::pair<std::uint64_t, std::uint64_t> stepRangeOf(const std::string& text) {
    const std::size_t dots = text.find("..");
    const std::string first = text.substr(0, dots),
                      last = dots == std::string::npos ? first : text.substr(dots + 2);
    const std::optional<std::uint64_t> from = first.empty() ? 0 : parseCount(first);
    const std::optional<std::uint64_t> to =
        last.empty() ? from.value_or(0) + stepsByDefault - 1 : parseCount(last);
    if (!from || !to || *to < *from)
        throw Error(excerpt(text) + " is no range of steps; write FROM..TO, counting from 0");
    return {*from, std::max(*to, *to + 1)};
}

int printSteps(const DebugOptions& options, Replay& replay) {
    const debug::Triple item = replay.launch().grid.itemNamed(options.item);
    const auto [from, to] = stepRangeOf(options.steps);
    debug::SharedTrace trace = replay.trace(item, from);
    const std::uint64_t count = trace->steps(), end = std::min(to, count);
    if (from >= count)
        throw Error(
            fmt::format("there is no step {}: the work-item has {}, from 0", from, counted(count, "step")));
    if (end - from > 10 * stepsByDefault)
        throw Error("at most 1,000,000 steps are printed at a time");
    Json steps = Json::array();
    std::string text;
    debug::Verdict verdict = trace->verdict();
    for (std::uint64_t number = from; number < end; ++number) {
        if (!trace->has(number))
            trace = replay.trace(item, number);
        verdict = std::max(verdict, trace->verdict());
        if (options.asJson)
            steps.push_back(jsonOf(stepOf(*trace, number)));
        else
            text += textOf(stepOf(*trace, number));
    }
    if (trace->endlessLoop())
        text += "The work-item was stopped in its endless loop, and went on after it.\n";
    if (end - from < count)
        text += fmt::format("These are {} of {}; choose others with --steps.\n", formatCount(end - from),
                            counted(count, "step"));
    return answer(options, replay, verdict,
                  {{"work_item", item}, {"step_count", count}, {"steps", std::move(steps)}}, text);
}

/// Reads "12" or "move.cl:12".
debug::SourceLine sourceLineOf(const std::string& text, const debug::KernelSource& source) {
    const std::size_t colon = text.rfind(':');
    const std::optional<std::uint64_t> number = parseCount(text.substr(colon + 1));
    if (!number || *number > UINT32_MAX)
        throw Error(excerpt(text) + " is no line; write its number, or FILE:NUMBER");
    debug::SourceLine line{.number = static_cast<std::uint32_t>(*number)};
    if (colon != std::string::npos)
        line.file = source.documentOfFile(text.substr(0, colon)).name;
    return line;
}

int printWatched(const DebugOptions& options, Replay& replay) {
    const debug::Grid& grid = replay.launch().grid;
    const debug::Watched watched = replay.watch(sourceLineOf(options.line, replay.source()),
                                                options.watch ? options.watch : options.where,
                                                options.watch ? Replay::Values : Replay::Firsts);
    const debug::FoundItems reached = itemsIn(grid, *watched.arrivals, 0);
    std::string text = fmt::format("{} of {} came to {}.\n", formatCount(reached.count),
                                   counted(grid.items(), "work-item"), debug::placeOf(watched.line));
    Json json{{"reached", reached.count}};
    if (!options.watch) {
        const debug::FoundItems found = itemsIn(grid, *watched.firsts, mostListedItems);
        json.update({{"count", found.count}, {"work_items", found.items}});
        if (options.where)
            text += fmt::format("It was true in {}{}", counted(found.count, "work-item"),
                                found.count > 0 ? ": " : ".\n");
        if (found.count > 0)
            text += listOf(grid, found.items, found.count) + '\n';
    }
    if (!options.output.empty()) {
        const data::Array& array = options.watch ? *watched.values : *watched.arrivals;
        writeFile(options.output, data::encodeNpy(array), permissionsOf(options.file));
        text += printable(fmt::format("{}: {}", options.output, array.describe())) + '\n';
    }
    return answer(options, replay, watched.verdict, json, text);
}

int printDifferences(const DebugOptions& options, debug::Debugger& debugger, Replay& replay) {
    const debug::KeptLaunch* launch = &replay.launch();
    std::optional<debug::KernelSource> source;
    if (!options.otherSource.empty())
        source =
            replay.source().withEdit(replay.kernelFile(), readFile(options.otherSource, largestKernelFile));
    const std::shared_ptr<Replay> other = debugger.variantOf(launch->command,
                                                             options.inDouble ? Replay::Kind::InDouble
                                                             : source         ? Replay::Kind::Edited
                                                                              : Replay::Kind::AsRecorded,
                                                             options.otherDevice, source);
    const debug::Differences differences = differencesOf(
        replay, *other,
        options.item.empty() ? std::nullopt : std::optional(launch->grid.itemNamed(options.item)));
    const std::string otherRun = options.inDouble ? "in double precision"
                                 : source         ? "with " + options.otherSource
                                                  : "on " + other->device().name;
    return answer(options, replay, replay.verdict(), jsonOf(differences),
                  textOf(launch->grid, differences, otherRun));
}

int debugLaunch(const DebugOptions& options) {
    if (options.watch && options.output.empty())
        throw Error("--watch needs -o, for the .npy file to write");
    if (!options.output.empty())
        requireKindOrNothing(options.output, "a NumPy array", "\x93NUMPY");
    stepRangeOf(options.steps);
    return options.debug([&](debug::Debugger& debugger) {
        const std::shared_ptr<Replay> replay =
            debugger.replayOf(launchNamed(debugger.model(), options.launch));
        if (options.compares())
            return printDifferences(options, debugger, *replay);
        if (!options.line.empty())
            return printWatched(options, *replay);
        if (!options.item.empty())
            return printSteps(options, *replay);
        return answer(options, *replay, replay->verdict(), Json::object(), "");
    });
}

const Subcommand debugCommand("debug", [](CLI::App& app) -> Subcommand::Action {
    app.description("Replay a launch: one work-item's steps, or an expression in all work-items");
    const auto options = std::make_shared<DebugOptions>();
    options->declare(app);
    app.add_option("--launch", options->launch, "Which one")->required()->type_name("KERNEL[:NTH]");
    CLI::Option* item =
        app.add_option("--item", options->item, "Print the steps of the work-item with this global id")
            ->type_name("X[,Y[,Z]]");
    CLI::Option* steps =
        app.add_option("--steps", options->steps, "Only these, counting from 0 (default: the first 100,000)")
            ->type_name("FROM..TO")
            ->needs(item);
    CLI::Option* line = app.add_option("--line", options->line, "Say which work-items come to this line")
                            ->type_name("[FILE:]L")
                            ->excludes(item);
    CLI::Option* where = app.add_option("--where", options->where,
                                        "List those for which this is ever true before the line runs")
                             ->type_name("EXPRESSION")
                             ->needs(line);
    app.add_option("--watch", options->watch, "Write its last value there in every work-item")
        ->type_name("EXPRESSION")
        ->needs(line)
        ->excludes(where);
    app.add_option("-o,--output", options->output,
                   "The .npy file for --watch, or else for how often each came to the line")
        ->type_name("FILE")
        ->needs(line);
    const auto comparing = [&](CLI::Option* option) {
        return option->excludes(line)->excludes(steps)->group("To find the first value that differs");
    };
    CLI::Option* inDouble =
        comparing(app.add_flag("--against-double", options->inDouble, "In double precision"));
    comparing(
        app.add_option("--against-device", options->otherDevice, "On another device")->type_name("DEVICE"));
    comparing(app.add_option("--against-source", options->otherSource,
                             "With this in the place of the kernel's file")
                  ->type_name("FILE")
                  ->excludes(inDouble));
    return [options] { return debugLaunch(*options); };
});

} // namespace
} // namespace clscope::cli
