#include "core/report/session_tables.h"

#include "core/api/names.h"
#include "core/model/describe.h"
#include "core/model/sites.h"
#include "core/query/bottleneck.h"
#include "core/query/commands.h"
#include "core/query/places.h"
#include "core/query/tracing_cost.h"

#include <fmt/core.h>

#include <utility>

namespace clscope::report {
namespace {

using model::Model;
using enum Table::Kind;

/// For figures that include the work of any instrumenting option.
std::string markedTitle(const Model& model, std::string_view title) {
    return fmt::format("{}{}", title,
                       query::instrumentingOptions(model.recording).empty() ? "" : " (instrumented)");
}

Table::Cell withShare(Table::Cell cell, Nanoseconds part, Nanoseconds whole) {
    cell.share = whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
    return cell;
}

} // namespace

Table timeTable(const Model& model, const query::DeviceTime& time, std::string_view title) {
    const Nanoseconds whole = time.total();
    Table table{{{std::string(title), "", Text},
                 {markedTitle(model, time.estimated ? "estimate" : "total")},
                 {"share"}}};
    for (std::size_t use = 0; use < query::timeUseCount; ++use)
        if (const Nanoseconds part = time.parts[use]; part > 0)
            table.rows.push_back({textCell(titleOf(static_cast<query::TimeUse>(use), time.timed)),
                                  durationCell(part),
                                  withShare(textCell(query::formatShare(part, whole)), part, whole)});
    table.rows.push_back({textCell("In all"), durationCell(whole)});
    return table;
}

Table idleTable(const Model& model, const query::DeviceTime& time) {
    constexpr std::size_t mostSites = 8;
    Table table{{{time.timed ? "Idle" : "Host", "", Text},
                 {markedTitle(model, time.estimated ? "estimate" : "total")},
                 {"times"},
                 {"where", "", Text}}};
    for (const query::IdleSite& site : time.sites | std::views::take(mostSites))
        table.rows.push_back({textCell(titleOf(site.cause, time.timed)), durationCell(site.time),
                              countCell(site.count), textCell(describePlace(model, site))});
    return table;
}

Table loopTable(const Model& model, const query::Loops& loops) {
    Table table{{{"Loops", "", Text},
                 {"iterations", "iterations"},
                 {"launches each", "launches_per_iteration"},
                 {markedTitle(model, "median"), "median_ns"},
                 {"p99", "p99_ns"},
                 {"from", "from_ns"},
                 {"to", "to_ns"},
                 {"", "first_kernel"},
                 {"", "inner"},
                 {"", "leads"}}};
    for (const query::Loop& loop : loops.all) {
        const std::string kernel = loop.kernel ? model[loop.kernel].name : "";
        const model::Frame* site = siteOf(model, model[loop.iterations.front().first].call);
        table.rows.push_back({textCell((loop.isInner()                            ? "inner: "
                                        : loop.role == query::Repeat::Role::Outer ? "outer: "
                                                                                  : "") +
                                       (loop.kernel ? "from " + kernel : "transfers") +
                                       (site ? " at " + model::placeOf(*site) : "") +
                                       (model.threads.size() > 1 ? ", " + nameOf(model, loop.thread) : "")),
                              countCell(loop.iterations.size()),
                              countCell(loop.usualLaunches),
                              durationCell(loop.median),
                              durationCell(loop.p99),
                              durationCell(loop.range().from),
                              durationCell(loop.range().to),
                              loop.kernel ? textCell(kernel) : Table::Cell(),
                              {.value = loop.isInner()},
                              {.value = &loop == loops.lead()}});
    }
    return table;
}

Table iterationKernelTable(const query::Overview& overview) {
    Table table{.columns = {{"Kernels of one iteration", "", Text}, {"launches"}, {"device time"}},
                .mostRows = 8};
    const std::size_t count = overview.loops.lead()->iterations.size();
    for (model::KernelStatistics kernel : overview.loopKernels) {
        const Nanoseconds total =
            std::exchange(kernel.times.total, kernel.times.total / static_cast<Nanoseconds>(count));
        table.rows.push_back(
            {textCell(kernel.name),
             textCell(
                 fmt::format("{:.3g}", static_cast<double>(kernel.times.count) / static_cast<double>(count))),
             withShare(totalTimeCell(kernel.times), total, overview.loopKernels.front().times.total)});
    }
    return table;
}

Table kernelTable(const Model& model, std::span<const model::KernelStatistics> kernels) {
    Table table{{{"Kernels", "name", Text},
                 {"launches", "launches"},
                 {"device time", "device_ns"},
                 {"median", "median_ns"},
                 {"p99", "p99_ns"},
                 {"max", "max_ns", Detail},
                 {"", "checked_launches"},
                 {"", "timed_launches"},
                 {"", "estimated"},
                 {"", "instrumented"}}};
    auto checked = checkedLaunchesByKernel(model);
    Nanoseconds whole = 0;
    for (const model::KernelStatistics& kernel : kernels)
        whole += kernel.times.total;
    for (const auto& [name, kernel, times] : kernels) {
        Table::Cell longest = deviceTimeCell(times, times.max);
        longest.spread = times;
        table.rows.push_back({textCell(name),
                              countCell(times.count),
                              withShare(totalTimeCell(times), times.total, whole),
                              deviceTimeCell(times, times.median),
                              deviceTimeCell(times, times.p99),
                              std::move(longest),
                              countCell(checked[name]),
                              countCell(times.measured),
                              {.value = times.estimated},
                              {.value = times.instrumented}});
    }
    return table;
}

Table transferTable(std::span<const model::TransferStatistics> transfers) {
    Table table{{{"Transfers", "kind", Text},
                 {"count", "count"},
                 {"bytes", "bytes"},
                 {"device time", "device_ns"},
                 {"bandwidth", "bytes_per_second"},
                 {"median", "median_ns", Detail},
                 {"max", "max_ns", Detail},
                 {"", "estimated"}}};
    Nanoseconds whole = 0;
    for (const model::TransferStatistics& kind : transfers)
        whole += kind.times.total;
    for (const auto& [kind, bytes, rate, times] : transfers)
        table.rows.push_back(
            {textCell(api::kindName(kind)),
             countCell(times.count),
             bytesCell(bytes),
             withShare(totalTimeCell(times), times.total, whole),
             rate > 0 ? Table::Cell{formatBandwidth(rate), static_cast<std::int64_t>(std::min(rate, 1e18))}
                      : Table::Cell(),
             deviceTimeCell(times, times.median),
             deviceTimeCell(times, times.max),
             {.value = times.estimated}});
    return table;
}

Table transferSiteTable(const Model& model, const query::Scope& scope) {
    Table table{.columns = {{"Transfers by line", "", Text},
                            {"object", "", Text},
                            {"count"},
                            {"bytes"},
                            {"device time"}},
                .mostRows = 8};
    for (const query::TransferGroup& group : query::transferGroups(model, scope.range, scope.filter)) {
        const model::CallId call = model[group.first].call;
        table.rows.push_back(
            {textCell(query::describeCall(model, call)),
             textCell(nameOf(model, model[call].subject) +
                      (group.objects > 1 ? " and " + formatCount(group.objects - 1) + " like it" : "")),
             countCell(group.times.count), bytesCell(group.bytes), totalTimeCell(group.times)});
    }
    return table;
}

Table objectTable(const Model& model) {
    std::array<std::array<std::uint64_t, 4>, api::objectKindCount> byState{};
    for (const model::ObjectId id : model.objects.ids())
        if (const model::Object& object = model[id]; object.origin == model::Origin::Created)
            ++byState[static_cast<std::size_t>(object.kind)][static_cast<std::size_t>(object.state())];
    Table table{
        {{"Objects", "", Text}, {"created"}, {"most at once"}, {"held"}, {"lingering"}, {"destroyed"}}};
    for (std::size_t kind = 0; kind < api::objectKindCount; ++kind) {
        const model::KindTotals& totals = model.kinds[kind];
        if (totals.created == 0)
            continue;
        table.rows.push_back({textCell(api::kindName(static_cast<api::ObjectKind>(kind))),
                              countCell(totals.created), countCell(totals.alive.peak().value)});
        for (const model::State state :
             {model::State::Held, model::State::Lingering, model::State::Destroyed})
            table.rows.back().push_back(countCell(byState[kind][static_cast<std::size_t>(state)]));
    }
    return table;
}

Table memoryTable(const Model& model, const query::Scope& scope) {
    Table table{.columns = {{"Memory", "", Text}, {"peak"}, {"at the end"}}, .mostRows = 8};
    const auto add = [&](const std::string& name, const model::Series& series) {
        table.rows.push_back(
            {textCell(name), bytesCell(scope.peakOf(series)), bytesCell(scope.lastOf(series))});
    };
    add("requested", model.requestedBytes);
    add("touched", model.touchedBytes);
    for (const model::ProcessId id : model.processes.ids())
        if (!model[id].resident.steps().empty())
            add(markedTitle(model, model.processes.size() == 1
                                       ? "resident"
                                       : fmt::format("resident in process {}", model[id].systemId)),
                model[id].resident);
    return table;
}

Table errorTable(const Model& model, std::span<const model::ErrorCount> errors) {
    Table table{{{"Errors", "name", Text},
                 {"call", "call", Text},
                 {"count", "count"},
                 {"first at", "", Text},
                 {"", "code"}}};
    for (const model::ErrorCount& error : errors)
        table.rows.push_back({textCell(api::errorName(error.code)),
                              textCell(api::signature(error.function).name),
                              countCell(error.count),
                              textCell(describeSite(model, error.first)),
                              {.value = std::int64_t{error.code}}});
    return table;
}

Table callTable(const Model& model, const query::CallTotals& calls) {
    std::multimap<std::uint64_t, std::size_t, std::greater<>> byCount;
    for (std::size_t i = 0; i < api::functionCount; ++i)
        if (calls.countByFunction[i] > 0 && api::signatures[i].effect.role != api::Role::Callback)
            byCount.emplace(calls.countByFunction[i], i);
    const Nanoseconds longest = std::ranges::max(calls.timeByFunction);
    Table table{.columns = {{"Calls", "", Text}, {"count"}, {markedTitle(model, "host time")}},
                .mostRows = api::functionCount};
    for (const auto& [count, i] : byCount)
        table.rows.push_back(
            {textCell(api::signatures[i].name), countCell(count),
             withShare(durationCell(calls.timeByFunction[i]), calls.timeByFunction[i], longest)});
    return table;
}

} // namespace clscope::report
