#include "core/findings/costs.h"

#include "core/model/accesses.h"
#include "core/model/lanes.h"
#include "core/model/skips.h"
#include "core/query/bottleneck.h"
#include "core/query/tracing_cost.h"

#include <fmt/core.h>

#include <utility>

namespace clscope::findings {

bool hasOwnHostTimes(const Model& model) {
    return query::instrumentingOptions(model.recording).empty();
}

bool isWorthTelling(const Model& model, Nanoseconds cost, double share) {
    constexpr Nanoseconds noticeable = 2'000'000;
    if (cost < noticeable || model.commands.empty())
        return false;
    const Nanoseconds active =
        keptTime(model, {model[model[CommandId(0)].call].start, model.endOf(model.commands.back().call)});
    return static_cast<double>(cost) >= share * static_cast<double>(active);
}

std::string describeCost(const Model& model, Nanoseconds cost) {
    const std::string time = (model.estimatedCommands > 0 ? "an estimated " : "") + formatDuration(cost);
    if (!hasOwnHostTimes(model))
        return time + " on the device";
    return fmt::format("{}, {} of {}", time, query::formatShare(cost, keptTime(model)),
                       model.skips.empty() ? "the run" : "the time that was kept");
}

Finding& addCostNote(Inspection& inspection, Rule rule, CallId first, std::uint64_t count, Nanoseconds cost) {
    Finding& finding = *inspection.add(rule, Severity::Note, first, static_cast<int>(first.index()));
    finding.count = count;
    finding.tellsCount = true;
    finding.cost = cost;
    finding.caller.reset();
    return finding;
}

std::optional<Nanoseconds> QueueClock::advance(CommandId id) {
    const model::Command& command = m_model[id];
    const model::Call& call = m_model[command.call];
    if (command.recorded)
        return std::nullopt;
    if (!m_hasOwnHostTimes)
        return command.hasTimes() ? std::optional(command.duration.ns()) : std::nullopt;
    const CommandId before = std::exchange(m_latest[command.queue], id);
    Nanoseconds from = call.start;
    if (before && m_model[before].hasTimes())
        from = std::max(from, m_model[before].end());
    else if (before && !m_model[m_model[before].call].blocking)
        return command.hasTimes() ? std::optional(command.duration.ns()) : std::nullopt;
    if (!call.blocking && !command.hasTimes())
        return std::nullopt;
    // An event that it waits for is not its own cost.
    constexpr Nanoseconds longestLatency = 1'000'000;
    if (command.hasTimes())
        from = std::max(from, command.start - longestLatency);
    return std::max<Nanoseconds>((call.blocking ? m_model.endOf(command.call) : command.end()) - from -
                                     timingCostOf(m_model, command),
                                 0);
}

HostTransfer hostTransferOf(const Model& model, CommandId id) {
    const api::CommandKind kind = model[id].kind;
    if ((kind != api::CommandKind::Read && kind != api::CommandKind::Write) || model[id].recorded)
        return {};
    const api::Meaning hostEnd = kind == api::CommandKind::Read ? api::Meaning::Target : api::Meaning::Source;
    return {model::Arguments(model, model[id].call).number(hostEnd), transferBytes(model, id)};
}

} // namespace clscope::findings
