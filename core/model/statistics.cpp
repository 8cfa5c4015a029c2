#include "core/model/statistics.h"

#include "core/base/quantile.h"
#include "core/model/accesses.h"

#include <utility>

namespace clscope::model {
namespace {

using api::CommandKind;

class TimeTally {
public:
    bool instrumented = false;

    void add(const Command& command) {
        m_times.add(command);
        if (command.measured())
            m_durations.push_back(command.duration.ns());
    }

    DeviceTimes result() {
        DeviceTimes times = m_times;
        times.instrumented = instrumented;
        for (const auto& [share, figure] : {std::pair{0.0, &times.min},
                                            {0.25, &times.lowerQuartile},
                                            {0.5, &times.median},
                                            {0.75, &times.upperQuartile},
                                            {0.99, &times.p99},
                                            {1.0, &times.max}}) {
            *figure = quantileOf(m_durations, share);
        }
        return times;
    }

private:
    DeviceTimes m_times;
    std::vector<Nanoseconds> m_durations;
};

auto commandsIn(const Model& model, TimeRange range) {
    const auto& commands = model.commands;
    const std::size_t first =
        commands.partitionPoint([&](const Command& row) { return model[row.call].start < range.from; });
    const std::size_t end =
        commands.partitionPoint([&](const Command& row) { return model[row.call].start <= range.to; });
    return commands.ids() | std::views::take(end) | std::views::drop(first);
}

} // namespace

bool isInstrumented(const Model& model, CommandId command) {
    return !model.checkedLaunches.empty() && model.checkedLaunches.contains(command);
}

std::map<std::string, std::uint64_t> checkedLaunchesByKernel(const Model& model) {
    std::map<std::string, std::uint64_t> counts;
    for (const auto& [command, checked] : model.checkedLaunches)
        ++counts[model[model[model[command].launch].kernel].name];
    return counts;
}

std::vector<KernelStatistics> kernelStatistics(const Model& model, TimeRange range,
                                               const CommandFilter& keep) {
    std::map<std::string_view, std::pair<KernelId, TimeTally>> byName;
    std::vector<TimeTally*> byKernel(model.kernels.size());
    for (const CommandId id : commandsIn(model, range)) {
        const Command& command = model[id];
        if (!command.launch || !command.accepted || (keep && !keep(id)))
            continue;
        const Launch& launch = model[command.launch];
        TimeTally*& tally = byKernel[launch.kernel.index()];
        if (!tally)
            tally = &byName.try_emplace(model[launch.kernel].name, launch.kernel, TimeTally())
                         .first->second.second;
        tally->add(command);
        tally->instrumented = tally->instrumented || isInstrumented(model, id);
    }
    std::vector<KernelStatistics> statistics;
    statistics.reserve(byName.size());
    for (auto& [name, entry] : byName)
        statistics.push_back({std::string(name), entry.first, entry.second.result()});
    std::ranges::stable_sort(statistics, std::greater(),
                             [](const KernelStatistics& row) { return row.times.total; });
    return statistics;
}

std::vector<TransferStatistics> transferStatistics(const Model& model, TimeRange range,
                                                   const CommandFilter& keep) {
    struct Totals {
        TimeTally tally;
        std::uint64_t bytes = 0;
        double measuredBytes = 0;
        double measuredTime = 0;
    };
    std::map<CommandKind, Totals> byKind;
    for (const CommandId id : commandsIn(model, range)) {
        const Command& command = model[id];
        if (!api::isTransfer(command.kind) || !command.accepted || (keep && !keep(id)))
            continue;
        Totals& totals = byKind[command.kind];
        const std::uint64_t bytes = transferBytes(model, id);
        totals.tally.add(command);
        totals.bytes += bytes;
        if (command.measured()) {
            totals.measuredBytes += static_cast<double>(bytes);
            totals.measuredTime += static_cast<double>(command.duration.ns());
        }
    }
    std::vector<TransferStatistics> statistics;
    statistics.reserve(byKind.size());
    for (auto& [kind, totals] : byKind)
        statistics.push_back({kind, totals.bytes,
                              totals.measuredTime > 0 ? totals.measuredBytes * 1e9 / totals.measuredTime : 0,
                              totals.tally.result()});
    return statistics;
}

std::vector<ErrorCount> errorCounts(const Model& model, TimeRange range,
                                    const std::function<bool(CallId)>& keep) {
    std::map<std::pair<int, api::Function>, ErrorCount> counts;
    const auto add = [&](CallId call, int code) {
        const api::Function function = model[call].function;
        if (range.contains(model[call].start) && (!keep || keep(call)))
            ++counts.try_emplace({code, function}, ErrorCount{code, function, 0, call}).first->second.count;
    };
    for (const CallId call : model.failedCalls)
        add(call, model[call].status);
    for (const CommandId command : model.failedCommands)
        add(model[command].call, model[command].status);
    std::vector<ErrorCount> errors;
    std::ranges::copy(counts | std::views::values, std::back_inserter(errors));
    std::ranges::stable_sort(errors, std::greater(), &ErrorCount::count);
    return errors;
}

Nanoseconds timeInBuilds(const Model& model) {
    Nanoseconds time = 0;
    for (std::size_t function = 0; function < api::functionCount; ++function)
        time += api::signatures[function].builds() ? model.timeByFunction[function] : 0;
    return time;
}

} // namespace clscope::model
