#include "core/query/loops.h"

#include "core/base/quantile.h"
#include "core/base/words.h"
#include "core/model/lanes.h"
#include "core/model/skips.h"
#include "core/query/commands.h"
#include "core/query/tracing_cost.h"

#include <fmt/core.h>

#include <cmath>

namespace clscope::query {
using namespace model;

namespace {

using Commands = std::span<const CommandId>;

/// Each thread's commands that do any work.
std::vector<std::vector<CommandId>> commandsByThread(const Model& model, TimeRange range) {
    std::vector<std::vector<CommandId>> byThread(model.threads.size());
    for (auto [row, end] = commandsWithin(model, range); row < end; ++row) {
        const Command& command = model[CommandId(row)];
        if (command.accepted && (command.launch || api::isTransfer(command.kind)))
            byThread[model[command.call].thread.index()].emplace_back(row);
    }
    return byThread;
}

/// Equal for commands of one kind from one stack, and if asked for, of one kernel's name.
std::vector<std::uint32_t> symbolsOf(const Model& model, Commands commands, bool byKernel) {
    std::unordered_map<std::string_view, std::uint32_t> names;
    std::vector<std::uint32_t> nameOfKernel;
    for (const KernelId id : model.kernels.ids())
        nameOfKernel.push_back(byKernel ? names.try_emplace(model[id].name, names.size()).first->second : 0);
    std::unordered_map<std::uint64_t, std::uint32_t> known;
    std::vector<std::uint32_t> symbols;
    symbols.reserve(commands.size());
    for (const CommandId id : commands) {
        const Command& command = model[id];
        const KernelId kernel = command.launch ? model[command.launch].kernel : KernelId();
        const std::uint64_t what =
            (kernel ? nameOfKernel[kernel.index()] << 8 : 0) | static_cast<std::uint32_t>(command.kind);
        symbols.push_back(
            known.try_emplace(std::uint64_t{model[command.call].stack.index()} << 32 | what, known.size())
                .first->second);
    }
    return symbols;
}

Nanoseconds startOf(const Model& model, CommandId id) {
    return model[id].hasTimes() ? model[id].start : model[model[id].call].start;
}

Nanoseconds kernelTimeOf(const Model& model, Commands commands) {
    Nanoseconds time = 0;
    for (const CommandId id : commands)
        time += model[id].launch && model[id].hasTimes() ? model[id].duration.ns() : 0;
    return time;
}

Iteration iterationOf(const Model& model, Commands commands, CommandId next, Nanoseconds notBefore) {
    Iteration iteration{.from = std::max(startOf(model, commands.front()), notBefore),
                        .first = commands.front()};
    Nanoseconds timing = 0, end = 0;
    for (const CommandId id : commands) {
        const Command& command = model[id];
        iteration.launches += command.launch ? 1 : 0;
        timing += timingCostOf(model, command);
        if (!next)
            end = std::max({end, command.hasTimes() ? command.end() : 0, model.endOf(command.call)});
    }
    iteration.to = std::max(next ? startOf(model, next) : end, iteration.from);
    iteration.isSlowedByTiming = 20 * timing > iteration.length();
    return iteration;
}

std::vector<Nanoseconds> lengthsOf(std::span<const Iteration> iterations, bool withSlowed) {
    std::vector<Nanoseconds> lengths;
    lengths.reserve(iterations.size());
    for (const Iteration& iteration : iterations)
        if (withSlowed || !iteration.isSlowedByTiming)
            lengths.push_back(iteration.length());
    return lengths;
}

void addStatistics(Loop& loop) {
    const std::span<const Iteration> all = loop.iterations;
    const bool withSlowed =
        10 * std::ranges::count_if(all, [](const Iteration& one) { return one.isSlowedByTiming; }) >
        9 * std::ssize(all);
    std::vector<Nanoseconds> values = lengthsOf(all, withSlowed);
    loop.median = quantileOf(values, 0.5);
    loop.lowerQuartile = quantileOf(values, 0.25);
    loop.upperQuartile = quantileOf(values, 0.75);
    loop.p99 = quantileOf(values, 0.99);
    const auto medianOf = [&](std::span<const Iteration> quarter) {
        values = lengthsOf(quarter, withSlowed);
        return 2 * values.size() < quarter.size() ? 0 : quantileOf(values, 0.5);
    };
    loop.early = medianOf(all.first(all.size() / 4));
    loop.late = medianOf(all.last(all.size() / 4));
    values.clear();
    for (const Iteration& iteration : all) {
        loop.launches += iteration.launches;
        values.push_back(iteration.launches);
    }
    loop.usualLaunches = static_cast<std::uint32_t>(quantileOf(values, 0.5));
}

/// A first iteration that takes far longer than the next few is warming up, and so a part of the start.
bool isWarmUp(std::span<const Iteration> iterations) {
    constexpr std::size_t fewest = 5, compared = 20;
    if (iterations.size() < fewest)
        return false;
    std::vector<Nanoseconds> next =
        lengthsOf(iterations.subspan(1, std::min(compared, iterations.size() - 1)), true);
    return iterations.front().length() > 10 * quantileOf(next, 0.5) &&
           iterations.front().length() > 2 * std::ranges::max(next);
}

std::optional<Loop> loopOf(const Model& model, Commands commands, const Repeat& repeat,
                           Nanoseconds notBefore) {
    Loop loop{.role = repeat.role, .thread = model[model[commands.front()].call].thread};
    loop.iterations.reserve(repeat.rounds.size());
    CommandId last;
    for (const auto& [first, end] : repeat.rounds) {
        const bool isFollowed = end < commands.size() && (loop.isInner() || end != repeat.rounds.back().end);
        CommandId next = isFollowed ? commands[end] : CommandId();
        if (!model.skips.empty() &&
            skipsBetween(model, model[commands[first]].call, model[next ? next : commands[end - 1]].call))
            continue;
        const Iteration iteration = iterationOf(model, commands.subspan(first, end - first), next,
                                                loop.iterations.empty() ? 0 : loop.iterations.back().to);
        if (iteration.from >= notBefore)
            loop.iterations.push_back(iteration);
        last = commands[end - 1];
    }
    loop.followsWarmUp = repeat.role == Repeat::Role::Main && isWarmUp(loop.iterations);
    if (loop.followsWarmUp)
        loop.iterations.erase(loop.iterations.begin());
    // Rounds that begin with the read of the last one's result leave that read over at the end.
    if (loop.iterations.size() > 2 && loop.iterations.back().launches == 0 &&
        loop.iterations.rbegin()[1].launches > 0)
        loop.iterations.pop_back();
    if (loop.iterations.size() < 2)
        return std::nullopt;
    loop.enqueued = {model[model[loop.iterations.front().first].call].start, model[model[last].call].start};
    const auto launch = std::find_if(commands.begin() + repeat.rounds.front().first, commands.end(),
                                     [&](CommandId id) { return bool(model[id].launch); });
    addStatistics(loop);
    if (const std::uint32_t first = repeat.rounds.front().first; repeat.role == Repeat::Role::Main)
        loop.kernelTime = kernelTimeOf(model, commands.subspan(first, repeat.rounds.back().end - first));
    if (loop.launches > 0)
        loop.kernel = model[model[*launch].launch].kernel;
    return loop;
}

} // namespace

Loops findLoops(const Model& model, TimeRange range, const std::stop_token& stop) {
    constexpr std::size_t mostLoops = 8;
    Loops loops;
    std::uint64_t launches = 0;
    Nanoseconds kernelTime = 0;
    for (const std::vector<CommandId>& commands : commandsByThread(model, range)) {
        launches += std::ranges::count_if(commands, [&](CommandId id) { return bool(model[id].launch); });
        kernelTime += kernelTimeOf(model, commands);
        if (commands.empty() || stop.stop_requested())
            continue;
        auto repeats = findRepeats(symbolsOf(model, commands, true));
        if (!repeats)
            repeats = findRepeats(symbolsOf(model, commands, false));
        Nanoseconds mainBegins = 0;
        for (const Repeat& repeat : std::move(repeats).value_or(std::vector<Repeat>())) {
            const bool isMain = repeat.role == Repeat::Role::Main;
            std::optional<Loop> loop = loopOf(model, commands, repeat, isMain ? 0 : mainBegins);
            if (loop && isMain)
                mainBegins = loop->range().from;
            if (loop && (isMain || loop->usualLaunches > 0))
                loops.all.push_back(std::move(*loop));
        }
    }
    std::ranges::stable_sort(loops.all, std::greater(), &Loop::span);
    const auto holdsMost = [&](const Loop& loop) {
        return loop.role == Repeat::Role::Main &&
               (2 * loop.kernelTime > kernelTime ||
                (2 * loop.launches > launches && 10 * loop.span() >= kernelTime));
    };
    std::size_t kept = 0;
    const Nanoseconds longest = loops.all.empty() ? 0 : loops.all.front().span();
    std::erase_if(loops.all, [&](const Loop& loop) {
        return (++kept > mostLoops || 20 * loop.span() < longest) && !holdsMost(loop);
    });
    if (const auto lead = std::ranges::find_if(loops.all, holdsMost); lead != loops.all.end())
        loops.leading = lead - loops.all.begin();
    return loops;
}

std::string describeLoop(const Loop& loop) {
    return fmt::format("{} of {}, {} each", counted(loop.iterations.size(), "iteration"),
                       formatDuration(loop.median), counted(loop.usualLaunches, "launch"));
}

std::string describeUnevenness(const Model& model, const Loop& loop) {
    constexpr std::ptrdiff_t enough = 20;
    const auto [low, high] = std::minmax(loop.early, loop.late);
    const auto count = std::ssize(loop.iterations);
    const auto slowest = std::ranges::max_element(loop.iterations, {}, &Iteration::length);
    std::vector<std::string> sentences;
    if (const double launches = static_cast<double>(loop.launches) / static_cast<double>(count);
        std::abs(launches - loop.usualLaunches) >= 0.05)
        sentences.push_back(
            fmt::format("Not all do the same: on average one has {:.1f} launches.", launches));
    if (count < enough || !instrumentingOptions(model.recording).empty())
        return joined(sentences, " ");
    if (low > 0 && 2 * high > 3 * low)
        sentences.push_back(fmt::format("They {} from {} in the first quarter to {} in the last.",
                                        loop.late > loop.early ? "slow down" : "speed up",
                                        formatDuration(loop.early), formatDuration(loop.late)));
    else if (10 * slowest->length() > loop.span() && slowest->length() > 2 * loop.p99)
        sentences.push_back(fmt::format("The slowest, number {}, takes {}.",
                                        formatCount(slowest - loop.iterations.begin() + 1),
                                        formatDuration(slowest->length())));
    else if (loop.p99 > 3 * loop.median)
        sentences.push_back(fmt::format("The slowest 1% take {} or more.", formatDuration(loop.p99)));
    return joined(sentences, " ");
}

} // namespace clscope::query
