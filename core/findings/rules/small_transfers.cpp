#include "core/findings/costs.h"
#include "core/findings/inspection.h"
#include "core/query/commands.h"

#include <fmt/core.h>

namespace clscope::findings {

namespace {

struct SmallTransfers {
    CommandId first;
    std::uint64_t bytes = 0;
    CostTally costs;
    std::uint64_t launchesBefore = 0; ///< How many kernels its thread had launched at the latest one.
    std::uint64_t inRuns = 0;         ///< Those that followed another from here with no launch in between.
};

std::string_view adviceOnSmallTransfers(api::CommandKind kind, bool inRuns) {
    if (inRuns)
        return "Each transfer has a fixed cost that dwarfs its bytes. Pack them into one, or use one "
               "rectangular transfer (clEnqueueWriteBufferRect, clEnqueueReadBufferRect, "
               "clEnqueueCopyBufferRect) for rows with a pitch.";
    if (kind == api::CommandKind::Read)
        return "Each read stops the device for a few bytes. Collect the values in a buffer and read them "
               "together, or check only every so many rounds.";
    return "Each transfer has a fixed cost that dwarfs its bytes. Pass small values as kernel arguments, or "
           "send those of many rounds at once.";
}

} // namespace

void findSmallTransfers(Inspection& inspection) {
    using enum api::CommandKind;
    constexpr std::uint64_t smallBytes = 16 << 10;
    constexpr std::uint64_t fewestTransfers = 100;
    const Model& model = inspection.model;
    std::map<CallLine, SmallTransfers> sites;
    std::vector<std::uint64_t> launchesOfThread(model.threads.size());
    QueueClock clock(model);
    CallLines lines(model);
    query::TransferSizes sizes(model);
    for (const CommandId id : model.commands.ids()) {
        const model::Command& command = model[id];
        if (!command.accepted)
            continue;
        const std::optional<Nanoseconds> cost = clock.advance(id);
        std::uint64_t& launches = launchesOfThread[model[command.call].thread.index()];
        launches += command.launch ? 1 : 0;
        if ((command.kind != Read && command.kind != Write && command.kind != Copy) || command.recorded ||
            inspection.claimed(command.call))
            continue;
        const std::uint64_t bytes = sizes(id);
        if (bytes > smallBytes)
            continue;
        SmallTransfers& site = sites.try_emplace(lines(command.call), SmallTransfers{id}).first->second;
        site.inRuns += site.costs.count > 0 && site.launchesBefore == launches ? 1 : 0;
        site.launchesBefore = launches;
        site.bytes += bytes;
        site.costs.add(cost);
    }

    for (const auto& [key, site] : sites) {
        const CostTally& costs = site.costs;
        const bool inRuns = site.inRuns * 2 >= costs.count;
        // Under a byte in a nanosecond is far below any bus. One transfer for each launch is harder to avoid,
        // so it has to cost more before it is mentioned.
        const bool latencyDominates =
            static_cast<std::uint64_t>(costs.sum) * costs.count > site.bytes * costs.known;
        if (costs.count < fewestTransfers || !latencyDominates ||
            !isWorthTelling(model, costs.sum, inRuns ? 0.01 : 0.1))
            continue;
        const api::CommandKind kind = model[site.first].kind;
        Finding& finding =
            addCostNote(inspection, Rule::SmallTransfers, model[site.first].call, costs.count, costs.sum);
        finding.message = fmt::format(
            "{} {} of {} on average took {}: {} each, to move {} in all.", formatCount(costs.count),
            kind == Read    ? "reads"
            : kind == Write ? "writes"
                            : "copies",
            formatBytes(site.bytes / costs.count), costs.describe(model),
            formatDuration(costs.sum / static_cast<Nanoseconds>(costs.known)), formatBytes(site.bytes));
        finding.advice = adviceOnSmallTransfers(kind, inRuns);
    }
    findPageableTransfers(inspection);
}

} // namespace clscope::findings
