// bench_debugger SESSION [KERNEL...]: asks the debugger's questions of each kernel's last launch that was
// kept, and prints how long each takes in milliseconds. It also checks that each load finds a writer that
// stored its value.

#include "core/base/error.h"
#include "core/debug/debugger.h"
#include "core/debug/local_memory.h"
#include "core/debug/moves.h"
#include "core/debug/state.h"
#include "core/debug/writers.h"
#include "core/model/describe.h"
#include "core/model/kept_launches.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <ranges>

namespace {

using namespace clscope;
using namespace clscope::debug;

template <typename Work>
double millisecondsOf(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

/// A byte that the launch changed, from about that share of the memory on.
std::optional<std::pair<std::size_t, Bytes>> changedByte(const KeptLaunch& launch, double share) {
    for (std::size_t index = 0; index < launch.memories.size(); ++index) {
        const KeptLaunch::Memory& memory = launch.memories[index];
        const std::size_t size = memory.before.size(),
                          start = static_cast<std::size_t>(share * static_cast<double>(size));
        for (std::size_t step = 0; memory.mayChange && step < size; ++step)
            if (const std::size_t at = (start + step) % size; memory.before[at] != memory.after[at])
                return std::pair(index, Bytes{at, 1});
    }
    return std::nullopt;
}

/// What the window works out for each step.
void show(const Position& position) {
    const Trace& trace = *position.trace;
    for (const std::uint32_t variable : variablesAt(trace, stackAt(trace, position.step).front()))
        variableBefore(trace, variable, trace.endOf(position.step));
    for (const auto& [line, records] : latestRunsOfLines(trace, position.step))
        for (const std::size_t record : records)
            describeRecord(trace, record);
}

std::string_view wordFor(Verdict verdict) {
    return verdict == Verdict::Rounded ? "rounded" : nameOf(verdict);
}

/// "found/asked"
std::string checkLoads(Debugger& debugger, const Writer& writer) {
    constexpr std::size_t mostLoads = 8;
    int found = 0, asked = 0;
    const Loads behind = loadsBehind(*writer.trace, writer.store, mostLoads);
    for (const Use& load : behind.loads) {
        const Writer earlier = writerOf(debugger, writer.launch, *writer.trace, load);
        const Value loaded = loadedValueOf(*writer.trace, load);
        const Value stored =
            earlier.trace ? valueOf(*earlier.trace, earlier.store.record, earlier.store.part) : loaded;
        ++asked;
        if (earlier.kind != Writer::Kind::Unknown &&
            (stored.type != loaded.type || stored.text == loaded.text))
            ++found;
    }
    return fmt::format("{}/{}", found, asked);
}

void measure(Debugger& debugger, model::CommandId launch) {
    constexpr int steps = 50, items = 16;
    std::shared_ptr<Replay> replay;
    std::optional<Writer> writer;
    const auto explainAt = [&](double share) {
        replay = debugger.replayOf(launch);
        const auto byte = changedByte(replay->launch(), share);
        return millisecondsOf(
            [&] { writer = byte ? writerIn(*replay, byte->first, byte->second) : std::nullopt; });
    };
    const double cold = millisecondsOf([&] { explainAt(0.5); }), warm = explainAt(0.25);
    if (!writer || !writer->trace)
        return fmt::print("{}\n", changedByte(replay->launch(), 0)
                                      ? "NO WRITER " + (writer ? writer->note : "")
                                  : replay->launch().hasOutput ? "changes nothing"
                                                               : "its output was not kept");

    const Record store = (*writer->trace)[writer->store.record];
    const double who =
        millisecondsOf([&] { replay->writersOf({store.object, static_cast<std::uint64_t>(store.offset)}); });
    const twin::Line line =
        writer->trace->tables().lines
            [writer->trace->tables().points[writer->trace->pointOf(writer->store.record).statement].line];
    const double expression = millisecondsOf(
        [&] { replay->watch({line.file, line.number}, "get_global_id(0) * 0.5f", Replay::Values); });
    Position position{writer->trace, store.step};
    const double step = millisecondsOf([&] {
        for (int i = 0; i < steps; ++i)
            show(position = moved(*replay, position, Stride::Into, Direction::Backwards));
    });
    const double middle = millisecondsOf(
        [&] { show(position = positionAt(*replay, position.trace->item(), position.trace->steps() / 2)); });
    const double local = millisecondsOf([&] { localMemoryAt(*replay, position); });
    const Verdict whole = replay->verdict();
    Verdict verdict = writer->trace->verdict();
    const Grid& grid = replay->launch().grid;
    for (std::uint64_t i = 0; i < items && !writer->trace->isCut() && writer->trace->firstStep() == 0; ++i)
        verdict = std::max(verdict, replay->trace(grid.itemAt(grid.items() * i / items), 0)->verdict());
    fmt::print("{:>7.0f} {:>6.1f} {:>6.1f} {:>10.0f} {:>6.2f} {:>8.1f} {:>7.1f} {:>11} {:>7}  {}, {}\n", cold,
               warm, who, expression, step / steps, middle, local, position.trace->steps(),
               checkLoads(debugger, *writer), wordFor(whole), wordFor(verdict));
}

} // namespace

int main(int argc, char** argv) try {
    if (argc < 2)
        throw Error("usage: bench_debugger SESSION [KERNEL...]");
    const std::atomic<bool> neverStopped = false;
    const Subject subject = loadSubject(argv[1], {}, 0, neverStopped);
    std::map<std::string, model::CommandId> lastLaunches;
    for (const model::CommandId command : subject.model->commands.ids())
        if ((*subject.model)[command].launch &&
            (argc == 2 || std::count(argv + 2, argv + argc, nameOf(*subject.model, command)) > 0))
            if (const auto kept = keptLaunchOf(*subject.model, command);
                (kept && kept->complete) || !lastLaunches.contains(nameOf(*subject.model, command)))
                lastLaunches[nameOf(*subject.model, command)] = command;

    fmt::print("{:<28} {:>7} {:>6} {:>6} {:>10} {:>6} {:>8} {:>7} {:>11} {:>7}  scout, trace\n", "kernel",
               "cold", "warm", "who", "expression", "step", "any step", "local", "steps", "loads");
    Debugger debugger(subject, neverStopped);
    for (const auto& [kernel, launch] : lastLaunches) {
        fmt::print("{:<28.28} ", kernel);
        try {
            measure(debugger, launch);
        } catch (const std::exception& error) {
            fmt::print("FAILED: {}\n", error.what());
        }
        std::fflush(stdout);
    }
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
}
