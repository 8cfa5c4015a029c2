#include "core/findings/inspection.h"

#include "core/findings/coverage.h"
#include "core/findings/endings.h"
#include "core/findings/keys.h"
#include "core/findings/library_notes.h"
#include "core/findings/ordering.h"
#include "core/model/program_files.h"
#include "core/model/sites.h"
#include "core/model/skips.h"
#include "core/model/statistics.h"
#include "core/twin/source_files.h"

namespace clscope::findings {

Inspection::Inspection(const Model& inspected, const Policy& given)
    : model(inspected), policy(given), probes(inspected), m_groups(model), m_claimed(model.calls.size()),
      m_placeOfStack(model.stacks.size()) {
    const bool incomplete = model.truncated || (model.ending && model.ending->droppedCalls > 0);
    for (const ProcessId process : model.processes.ids())
        m_ranToItsEnd.push_back(!incomplete && endedByItself(model, process));
}

Inspection::~Inspection() = default;

Finding* Inspection::add(const Key& key, CallId call) {
    Finding*& finding = m_bySite[key];
    if (finding) {
        ++finding->count;
        return nullptr;
    }
    finding = &m_findings.emplace_back(
        Finding{.rule = get<Rule>(key), .severity = get<Severity>(key), .call = call});
    if (call) {
        finding->object = model[call].subject;
        if (model[call].signature().has(Meaning::Kernel))
            finding->kernel = kernelOf(model, finding->object).name;
        if (const model::Frame* caller = m_groups.callerOf(model[call].stack))
            finding->caller = *caller;
    }
    return finding;
}

Finding* Inspection::add(Rule rule, Severity severity, CallId call, int variant) {
    const ObjectId subject = call ? model[call].subject : ObjectId();
    const bool aboutKernel =
        subject && model[call].signature().has(Meaning::Kernel) && model[call].role() != api::Role::Release;
    return add({rule, siteOf(call), severity, variant,
                aboutKernel ? kernelOf(model, subject).name : std::string_view(), 0},
               call);
}

Finding* Inspection::add(Rule rule, Severity severity, CommandId command, int variant) {
    const CallId call = model[command].call;
    if (!model[command].recorded)
        return add(rule, severity, call, variant);
    const CallId recording = definitionOf(model, command);
    const model::LaunchId launch = model[command].launch;
    Finding* finding =
        add({rule, siteOf(call), severity, variant,
             launch ? model[model[launch].kernel].name : std::string_view(), placeOf(model[recording].stack)},
            call);
    if (finding) {
        finding->related.push_back({"recorded in the command buffer here", recording});
        finding->kernel = launch ? model[model[launch].kernel].name : "";
    }
    return finding;
}

Finding* Inspection::addAcrossSites(Rule rule, Severity severity, CallId call, std::string_view key) {
    const std::string& kept = m_places.try_emplace(std::string(key), m_places.size() + 1).first->first;
    Finding* finding = add({rule, Site{0}, severity, 0, kept, 0}, call);
    if (finding)
        finding->caller.reset();
    return finding;
}

Finding* Inspection::claim(Rule rule, Severity severity, CallId call, int variant) {
    claim(call);
    return add(rule, severity, call, variant);
}

Finding* Inspection::claim(Rule rule, Severity severity, CommandId command, int variant) {
    // One call enqueues all the commands of a command buffer, so one of them does not claim that call.
    if (!model[command].recorded)
        claim(model[command].call);
    return add(rule, severity, command, variant);
}

bool Inspection::matters(Nanoseconds cost) const {
    constexpr Nanoseconds always = 50'000'000, never = 200'000;
    // Builds can take a thousand times longer with a cold cache, and would hide everything else.
    const Nanoseconds run = keptTime(model) - timeInBuilds(model);
    return cost >= always || (cost >= never && cost * 100 >= run);
}

bool Inspection::outlastsSkips(CallId from, CallId to) const {
    const model::TimeRange trend{model[from].start, model[to].start};
    const Nanoseconds length = trend.to - trend.from;
    // By time alone, one stall would make a short climb look long.
    std::uint64_t callsInside = to.index() - from.index(), callsOutside = 0;
    for (const model::Skip& skip : model.skips)
        (trend.from <= skip.from && skip.from < trend.to ? callsInside : callsOutside) += skip.calls;
    return callsInside >= callsOutside &&
           length >= (model.end - keptTime(model)) - (length - keptTime(model, trend));
}

bool Inspection::found(Rule rule, CallId call) {
    const Site site = siteOf(call);
    const auto next =
        m_bySite.lower_bound({rule, site, Severity::Note, std::numeric_limits<int>::min(), {}, 0});
    return next != m_bySite.end() && get<Rule>(next->first) == rule && get<Site>(next->first) == site;
}

Site Inspection::siteOf(CallId call) {
    if (!call)
        return Site{0};
    const model::Call& row = model[call];
    const std::uint64_t place = placeOf(row.stack);
    // Calls before `policy.since` get a site of their own, so that later repeats are a separate finding.
    const std::uint64_t early = call < policy.since ? 1 : 0;
    return Site{place << 17 | early << 16 | static_cast<std::uint64_t>(row.function)};
}

std::uint32_t Inspection::placeOf(model::StackId id) {
    if (!id)
        return 0;
    std::uint32_t& place = m_placeOfStack[id.index()];
    if (place != 0)
        return place;
    const model::Stack& stack = model[id];
    std::string key = std::to_string(m_groups.groupOf(id));
    // Suppressing one caller of a shared function must not hide the others behind the same site.
    for (const std::size_t line : policy.suppressions.linesMatching(stack.frames))
        key += fmt::format(" {}", line);
    place = m_places.try_emplace(key, m_places.size() + 1).first->second;
    return place;
}

const Ordering& Inspection::ordering() {
    if (!m_ordering)
        m_ordering = std::make_unique<Ordering>(model);
    return *m_ordering;
}

const std::vector<std::vector<CallId>>& Inspection::hostWaits() {
    if (m_hostWaits.empty()) {
        m_hostWaits.resize(model.processes.size());
        for (const CallId id : model.calls.ids())
            if (model[id].blocking && model[id].returned && !isBindingsOwn(model, id))
                m_hostWaits[model.processOf(id).index()].push_back(id);
    }
    return m_hostWaits;
}

Analysis Inspection::conclude() && {
    const auto framesOf = [this](CallId call) {
        return call && model[call].stack ? model[model[call].stack].frames : std::span<const model::Frame>();
    };
    const auto placeInItsFile = [this](std::optional<KernelSite>& site) {
        if (site)
            placeInFile(site->line, filesOf(model, site->program));
    };
    Analysis analysis{.coverage = coverageOf(model)};
    std::ranges::move(m_gaps, std::back_inserter(analysis.coverage.gaps));
    for (Gap& gap : analysis.coverage.gaps) {
        if (gap.kind == uncheckedKernelGap &&
            policy.suppressions.acceptsUnchecked(gap.kernels.empty() ? "" : gap.kernels.front(),
                                                 framesOf(gap.call))) {
            gap.doubt = Doubt::None;
            ++analysis.suppressed;
        }
    }
    for (Finding& finding : m_findings) {
        if (finding.call < policy.since)
            continue;
        if (finding.kernelSite)
            finding.kernel = finding.kernelSite->kernel;
        placeInItsFile(finding.kernelSite);
        for (Related& related : finding.related)
            placeInItsFile(related.kernelSite);
        if (policy.suppressions.hides(finding.rule, finding.kernel, framesOf(finding.call)))
            ++analysis.suppressed;
        else
            analysis.findings.push_back(std::move(finding));
    }
    mergeLibrariesWarnings(model, analysis.findings);
    if (!model.ruledOut.empty())
        std::erase_if(analysis.findings, [this](const Finding& finding) {
            return std::ranges::count(model.ruledOut, keyOf(finding)) > 0;
        });
    std::ranges::stable_sort(analysis.findings, std::greater(), [](const Finding& finding) {
        return std::pair(finding.severity, finding.cost);
    });
    return analysis;
}

} // namespace clscope::findings
