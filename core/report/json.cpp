#include "core/api/names.h"
#include "core/model/describe.h"
#include "core/model/sites.h"
#include "core/model/statistics.h"
#include "core/query/bottleneck.h"
#include "core/query/kernel_profiles.h"
#include "core/report/profiles.h"
#include "core/report/report.h"

#include <nlohmann/json.hpp>

namespace clscope::report {
namespace {

using Json = nlohmann::ordered_json;

Json textOrNull(std::string_view text) {
    return text.empty() ? Json() : Json(text);
}

Json frameJson(const model::Frame& frame) {
    return {{"file", textOrNull(frame.file)},
            {"line", frame.line > 0 ? Json(frame.line) : Json()},
            {"function", textOrNull(frame.function)},
            {"module", textOrNull(frame.module)}};
}

/// Adds the fields of a call's site to `fields`.
Json withSite(Json fields, const model::Model& model, model::CallId call) {
    const model::Frame* site = call ? siteOf(model, call) : nullptr;
    fields["call"] = call ? Json(model[call].signature().name) : Json();
    fields.update(frameJson(site ? *site : model::Frame()));
    fields["via"] = call ? textOrNull(viaOf(model, call)) : Json();
    fields["library"] = textOrNull(libraryOf(model, call));
    return fields;
}

Json kernelSiteJson(const std::optional<findings::KernelSite>& site) {
    if (!site)
        return {};
    return {{"kernel", site->kernel},
            {"file", textOrNull(site->line.file)},
            {"line", site->line.number},
            {"text", site->line.text},
            {"work_item", site->workItem}};
}

Json findingsJson(const model::Model& model, Findings findings) {
    Json list = Json::array();
    for (const findings::Finding& finding : findings) {
        Json related = Json::array(), stack = Json::array();
        for (const findings::Related& other : finding.related)
            related.push_back(
                withSite({{"role", other.role}, {"kernel_site", kernelSiteJson(other.kernelSite)}}, model,
                         other.call));
        if (finding.call && model[finding.call].stack)
            for (const model::Frame& frame : model[model[finding.call].stack].frames)
                stack.push_back(frameJson(frame));
        list.push_back({{"rule", nameOf(finding.rule)},
                        {"severity", nameOf(finding.severity)},
                        {"count", finding.count},
                        {"message", finding.message},
                        {"cost_ns", finding.cost > 0 ? Json(finding.cost) : Json()},
                        {"advice", finding.advice},
                        {"detail", textOrNull(finding.detail)},
                        {"site", withSite(Json::object(), model, finding.call)},
                        {"caller", finding.caller ? frameJson(*finding.caller) : Json()},
                        {"kernel_site", kernelSiteJson(finding.kernelSite)},
                        {"related", related},
                        {"stack", stack}});
    }
    return list;
}

Json coverageJson(const model::Model& model, const findings::Coverage& coverage) {
    Json gaps = Json::array();
    for (const findings::Gap& gap : coverage.gaps) {
        Json rules = Json::array();
        for (const findings::Rule rule : gap.weakens)
            rules.push_back(nameOf(rule));
        gaps.push_back({{"kind", gap.kind},
                        {"count", gap.count},
                        {"message", gap.message},
                        {"rules", rules},
                        {"site", gap.call ? withSite(Json::object(), model, gap.call) : Json()}});
    }
    return {{"complete", coverage.complete()}, {"scope", coverage.scope}, {"gaps", gaps}};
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

/// The first profile of that name, which is of the size that took longest.
Json profileOfKernel(const model::Model& model, std::span<const query::KernelProfile> profiles,
                     const std::string& name) {
    for (const query::KernelProfile& profile : profiles) {
        if (model[profile.kernel].name != name)
            continue;
        Json json{{"size", describeSize(model, profile)},
                  {"launches", profile.launches},
                  {"steady", profile.isSteady}};
        json.update(profileJson(profile.countsIn(model), profile.time));
        return json;
    }
    return {};
}

Json kernelsJson(const model::Model& model, const query::Overview& narrowed, const query::Scope& scope) {
    const std::vector<query::KernelProfile> profiles =
        query::kernelProfiles(model, scope.range, scope.matches());
    Json kernels = Json::array();
    auto checked = checkedLaunchesByKernel(model);
    for (const auto& [name, kernel, times] : narrowed.kernels)
        kernels.push_back({{"name", name},
                           {"launches", times.count},
                           {"checked_launches", checked[name]},
                           {"device_ns", times.measured > 0 ? Json(times.total) : Json()},
                           {"timed_launches", times.measured},
                           {"estimated", times.estimated},
                           {"profile", profileOfKernel(model, profiles, name)}});
    return kernels;
}

Json errorsJson(const model::Model& model, const query::Scope& scope) {
    Json errors = Json::array();
    for (const model::ErrorCount& error : errorCounts(model, scope.range, scope.matches()))
        errors.push_back({{"name", api::errorName(error.code)},
                          {"code", error.code},
                          {"call", api::signature(error.function).name},
                          {"count", error.count}});
    return errors;
}

Json timeJson(const model::Model& model, const query::Overview& narrowed) {
    Json devices = Json::array();
    for (const query::DeviceTime& time : narrowed.devices) {
        Json parts = Json::object();
        for (std::size_t use = 0; use < query::timeUseCount; ++use)
            parts[std::string(keyOf(static_cast<query::TimeUse>(use)))] = time.parts[use];
        devices.push_back({{"device", time.device ? Json(nameOf(model, time.device)) : Json()},
                           {"timed", time.timed},
                           {"total_ns", narrowed.span},
                           {"parts_ns", parts},
                           {"bottleneck", textOrNull(describeBottleneck(model, narrowed, time))}});
    }
    return devices;
}

/// The largest sites. The others of each cause share a row without a site, so that the rows still add up.
Json idleJson(const model::Model& model, const query::Overview& narrowed) {
    constexpr std::size_t mostSites = 100;
    std::multimap<Nanoseconds, Json, std::greater<>> rows;
    const auto siteJson = [&](model::CallId call) {
        return call ? withSite(Json::object(), model, call) : Json();
    };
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
                                             {"site", siteJson(site.call ? site.call : site.after)},
                                             {"after", siteJson(site.after)},
                                             {"before", siteJson(site.cause == query::TimeUse::HostCode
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

std::string dumped(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace

std::string findingsAsJson(const model::Model& model, Findings findings) {
    return dumped(findingsJson(model, findings));
}

std::string gapAsJson(const model::Model& model, const findings::Gap& gap) {
    return dumped(coverageJson(model, {{gap}})["gaps"].front());
}

std::string asJson(const model::Model& model, const findings::Analysis& analysis, const query::Scope& scope) {
    const query::Overview narrowed = query::takeOverview(model, scope.range, scope.filter);
    return dumped({{"command", model.recording.command},
                   {"calls", narrowed.calls.count},
                   {"dropped", model.ending ? model.ending->droppedCalls : 0},
                   {"truncated", model.truncated},
                   {"skipped", skippedJson(model)},
                   {"exit", exitJson(model)},
                   {"in_progress", inProgressJson(model)},
                   {"calls_by_name", callsJson(narrowed.calls)},
                   {"objects", objectsJson(model)},
                   {"memory",
                    {{"peak_requested_bytes", scope.peakOf(model.requestedBytes)},
                     {"peak_touched_bytes", scope.peakOf(model.touchedBytes)}}},
                   {"time", timeJson(model, narrowed)},
                   {"idle", idleJson(model, narrowed)},
                   {"kernels", kernelsJson(model, narrowed, scope)},
                   {"errors", errorsJson(model, scope)},
                   {"coverage", coverageJson(model, analysis.coverage)},
                   {"findings", findingsJson(model, analysis.findings)}});
}

} // namespace clscope::report
