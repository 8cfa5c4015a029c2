#include "core/report/json.h"

#include "core/api/names.h"
#include "core/model/describe.h"
#include "core/model/sites.h"
#include "core/model/statistics.h"
#include "core/query/bottleneck.h"
#include "core/query/kernel_profiles.h"
#include "core/query/tracing_cost.h"
#include "core/report/attachments.h"
#include "core/report/profiles.h"
#include "core/report/report.h"
#include "core/report/session_tables.h"

namespace clscope::report {
namespace {

Json frameJson(const model::Frame& frame) {
    return {{"file", textOrNull(frame.file)},
            {"line", frame.line > 0 ? Json(frame.line) : Json()},
            {"function", textOrNull(frame.function)},
            {"module", textOrNull(frame.module)}};
}

Json wrapperCallerJson(const model::Model& model, model::CallId call) {
    return isWrapped(model, call) ? frameJson(*siteOf(model, call)) : Json();
}

/// Adds the fields of a call's site to `fields`.
Json withSite(Json fields, const model::Model& model, model::CallId call) {
    const model::Frame* own = ownFrameOf(model, call);
    fields["call"] = call ? Json(model[call].signature().name) : Json();
    fields.update(frameJson(own ? *own : model::Frame()));
    fields["wrapper_called_at"] = wrapperCallerJson(model, call);
    fields["via"] = textOrNull(outsideFunctionOf(model, call));
    fields["library"] = textOrNull(libraryOf(model, call));
    return fields;
}

Json kernelSiteJson(const std::optional<findings::KernelSite>& site) {
    if (!site)
        return {};
    return {{"kernel", textOrNull(site->kernel)},
            {"file", textOrNull(site->line.file)},
            {"line", site->line.number},
            {"text", site->line.text},
            {"work_item", site->hasWorkItem() ? Json(site->workItem) : Json()}};
}

Json coverageJson(const model::Model& model, const findings::Coverage& coverage) {
    Json gaps = Json::array();
    for (const findings::Gap& gap : coverage.gaps)
        gaps.push_back(gapJson(model, gap));
    const findings::Share& share = coverage.share;
    return {{"complete", coverage.complete()},
            {"scope", coverage.scope},
            {"share",
             {{"calls", share.calls},
              {"skipped_calls", share.skippedCalls},
              {"launches", share.launches},
              {"checked_launches", share.checkedLaunches},
              {"work_items", share.workItems},
              {"inspected_work_items", share.inspectedItems ? Json(*share.inspectedItems) : Json()}}},
            {"gaps", gaps}};
}

Json exitJson(const model::Model& model) {
    const session::Ending ending = model.ending.value_or(session::Ending());
    return {{"code", ending.exitCode ? Json(*ending.exitCode) : Json()},
            {"signal", ending.signal ? Json(*ending.signal) : Json()}};
}

Json skippedJson(const model::Model& model) {
    Json parts = Json::array();
    for (const model::Skip& skip : model.skips)
        parts.push_back(
            {{"from_ns", skip.from}, {"to_ns", skip.to ? Json(*skip.to) : Json()}, {"calls", skip.calls}});
    return parts;
}

Json callsJson(const query::CallTotals& totals) {
    Json calls = Json::object();
    for (std::size_t i = 0; i < api::functionCount; ++i)
        if (totals.countByFunction[i] > 0 && api::signatures[i].effect.role != api::Role::Callback)
            calls[std::string(api::signatures[i].name)] = totals.countByFunction[i];
    return calls;
}

Json objectsJson(const model::Model& model) {
    Json objects = Json::object();
    for (std::size_t i = 0; i < api::objectKindCount; ++i) {
        const auto kind = static_cast<api::ObjectKind>(i);
        std::string key(api::kindName(kind));
        std::ranges::replace(key, ' ', '_');
        if (kind != api::ObjectKind::Platform)
            objects[key] = {{"created", model[kind].created}, {"alive", model[kind].alive.current()}};
    }
    return objects;
}

Json kernelsJson(const model::Model& model, const query::Overview& narrowed, const query::Scope& scope) {
    const std::vector<query::KernelProfile> profiles =
        query::kernelProfiles(model, scope.range, scope.matches());
    Json kernels = toJson(kernelTable(model, narrowed.kernels));
    for (std::size_t row = 0; row < narrowed.kernels.size(); ++row) {
        // The first profile of that name is of the size that took longest.
        const auto profile =
            std::ranges::find(profiles, narrowed.kernels[row].name,
                              [&](const query::KernelProfile& one) { return model[one.kernel].name; });
        Json& kernel = kernels[row];
        kernel["resources"] = resourcesJson({});
        kernel["profile"] = nullptr;
        if (profile == profiles.end())
            continue;
        kernel["resources"] = resourcesJson(profile->countsIn(model));
        kernel["profile"] = {{"size", describeSize(model, *profile)},
                             {"launches", profile->launches},
                             {"steady", profile->isSteady}};
        kernel["profile"].update(profileJson(profile->countsIn(model), profile->time));
    }
    return kernels;
}

Json partsJson(const query::DeviceTime& time) {
    Json parts = Json::object();
    for (std::size_t use = 0; use < query::timeUseCount; ++use)
        parts[std::string(keyOf(static_cast<query::TimeUse>(use)))] = time.parts[use];
    return parts;
}

Json timeJson(const model::Model& model, const query::Overview& narrowed) {
    Json devices = Json::array();
    for (std::size_t device = 0; device < narrowed.devices.size(); ++device) {
        const query::DeviceTime& time = narrowed.devices[device];
        devices.push_back({{"device", time.device ? Json(nameOf(model, time.device)) : Json()},
                           {"timed", time.timed},
                           {"estimated", time.estimated},
                           {"total_ns", narrowed.span},
                           {"parts_ns", partsJson(time)},
                           {"iteration_parts_ns",
                            narrowed.loops.lead() ? partsJson(meanIteration(narrowed, device)) : Json()},
                           {"bottleneck", textOrNull(describeBottleneck(model, narrowed, device))},
                           {"start_up", textOrNull(describeStartUp(model, narrowed, device))}});
    }
    return devices;
}

/// The largest sites. The others of each cause share a row without a site, so that the rows still add up.
Json idleJson(const model::Model& model, const query::Overview& narrowed) {
    constexpr std::size_t mostSites = 100;
    std::multimap<Nanoseconds, Json, std::greater<>> rows;
    for (const query::DeviceTime& time : narrowed.devices) {
        std::vector<query::IdleSite> sites;
        std::map<query::TimeUse, query::IdleSite> others;
        for (const query::IdleSite& site : time.sites) {
            if (sites.size() < mostSites)
                sites.push_back(site);
            else
                others[site.cause] = {site.cause, others[site.cause].time + site.time,
                                      others[site.cause].count + site.count};
        }
        std::ranges::copy(others | std::views::values, std::back_inserter(sites));
        for (const query::IdleSite& site : sites)
            if (time.timed)
                rows.emplace(site.time, Json{{"cause", keyOf(site.cause)},
                                             {"ns", site.time},
                                             {"count", site.count},
                                             {"site", siteJson(model, site.call ? site.call : site.after)},
                                             {"after", siteJson(model, site.after)},
                                             {"before", siteJson(model, site.cause == query::TimeUse::HostCode
                                                                            ? site.call
                                                                            : model::CallId())},
                                             {"device", nameOf(model, time.device)}});
    }
    Json list = Json::array();
    for (const auto& [time, row] : rows)
        list.push_back(row);
    return list;
}

Json inProgressJson(const model::Model& model) {
    Json calls = Json::array();
    for (const model::ThreadId id : model.threads.ids())
        for (const model::CallId call : model[id].inProgress)
            calls.push_back(withSite(Json::object(), model, call));
    return calls;
}

} // namespace

Json textOrNull(std::string_view text) {
    return text.empty() ? Json() : Json(text);
}

std::string dumped(const Json& json) {
    return json.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

Json siteJson(const model::Model& model, model::CallId call) {
    return call ? withSite(Json::object(), model, call) : Json();
}

Json findingJson(const model::Model& model, const findings::Finding& finding) {
    Json related = Json::array(), stack = Json::array();
    for (const findings::Related& other : finding.related)
        related.push_back(withSite({{"role", other.role}, {"kernel_site", kernelSiteJson(other.kernelSite)}},
                                   model, other.call));
    if (finding.call && model[finding.call].stack)
        for (const model::Frame& frame : model[model[finding.call].stack].frames)
            stack.push_back(frameJson(frame));
    return {{"rule", nameOf(finding.rule)},
            {"severity", nameOf(finding.severity)},
            {"count", finding.count},
            {"message", finding.message},
            {"cost_ns", finding.cost > 0 ? Json(finding.cost) : Json()},
            {"advice", finding.advice},
            {"detail", textOrNull(finding.detail)},
            {"site", withSite(Json::object(), model, finding.call)},
            {"caller", finding.caller ? frameJson(*finding.caller) : wrapperCallerJson(model, finding.call)},
            {"kernel", textOrNull(finding.kernel)},
            {"kernel_site", kernelSiteJson(finding.kernelSite)},
            {"related", related},
            {"stack", stack}};
}

Json gapJson(const findings::Gap& gap) {
    Json rules = Json::array();
    for (const findings::Rule rule : gap.weakens)
        rules.push_back(nameOf(rule));
    return {{"kind", gap.kind},       {"count", gap.count},
            {"message", gap.message}, {"rules", rules},
            {"kernels", gap.kernels}, {"prevents_pass", gap.doubt != findings::Doubt::None},
            {"site", nullptr}};
}

Json gapJson(const model::Model& model, const findings::Gap& gap) {
    Json json = gapJson(gap);
    if (gap.call)
        json["site"] = withSite(Json::object(), model, gap.call);
    return json;
}

Json instrumentedJson(const session::Recording& recording) {
    const std::string options = query::instrumentingOptions(recording);
    return {{"by", textOrNull(options)},
            {"host_times", !options.empty()},
            {"kernel_times", recording.checkKernels},
            {"message", textOrNull(query::describeInstrumentedTimes(recording))}};
}

Json sessionJson(const model::Model& model, const Digest& digest, const query::Scope& scope) {
    const auto& [analysis, narrowed] = digest;
    Json found = Json::array();
    for (const findings::Finding& finding : analysis.findings)
        found.push_back(findingJson(model, finding));
    return {{"headline", textOrNull(analysis.coverage.headline)},
            {"command", model.recording.command},
            {"calls", narrowed.calls.count},
            {"dropped", model.ending ? model.ending->droppedCalls : 0},
            {"truncated", model.truncated},
            {"skipped", skippedJson(model)},
            {"carries", attachmentsJson(model)},
            {"exit", exitJson(model)},
            {"in_progress", inProgressJson(model)},
            {"calls_by_name", callsJson(narrowed.calls)},
            {"objects", objectsJson(model)},
            {"memory",
             {{"peak_requested_bytes", scope.peakOf(model.requestedBytes)},
              {"peak_touched_bytes", scope.peakOf(model.touchedBytes)}}},
            {"instrumented", instrumentedJson(model.recording)},
            {"loops", toJson(loopTable(model, narrowed.loops))},
            {"time", timeJson(model, narrowed)},
            {"idle", idleJson(model, narrowed)},
            {"kernels", kernelsJson(model, narrowed, scope)},
            {"transfers", toJson(transferTable(transferStatistics(model, scope.range, scope.matches())))},
            {"errors", toJson(errorTable(model, errorCounts(model, scope.range, scope.matches())))},
            {"coverage", coverageJson(model, analysis.coverage)},
            {"findings", found}};
}

std::string asJson(const model::Model& model, const Digest& digest, const query::Scope& scope) {
    return dumped(sessionJson(model, digest, scope));
}

} // namespace clscope::report
