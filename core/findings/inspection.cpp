#include "core/findings/inspection.h"

#include "core/findings/ordering.h"

namespace clscope::findings {

Inspection::Inspection(const Model& inspected, const Policy& policy)
    : model(inspected), m_policy(policy), m_claimed(model.calls.size()), m_placeOfStack(model.stacks.size()) {
    for (const ProcessId id : model.processes.ids())
        m_unseenCommands.push_back(
            std::ranges::any_of(model[id].untracedExtensions,
                                [](const std::string& name) { return name.starts_with("clEnqueue"); }));
}

Inspection::~Inspection() = default;

Finding* Inspection::add(Rule rule, Severity severity, CallId call, int variant) {
    Finding*& finding = m_bySite[{rule, siteOf(call), severity, variant}];
    if (finding) {
        ++finding->count;
        return nullptr;
    }
    finding = &m_findings.emplace_back();
    finding->rule = ruleNames[static_cast<std::size_t>(rule)];
    finding->severity = severity;
    finding->call = call;
    finding->object = call ? model[call].subject : ObjectId();
    return finding;
}

Finding* Inspection::claim(Rule rule, Severity severity, CallId call, int variant) {
    claim(call);
    return add(rule, severity, call, variant);
}

bool Inspection::found(Rule rule, CallId call) {
    const Site site = siteOf(call);
    const auto next = m_bySite.lower_bound({rule, site, Severity::Note, std::numeric_limits<int>::min()});
    return next != m_bySite.end() && get<Rule>(next->first) == rule && get<Site>(next->first) == site;
}

Site Inspection::siteOf(CallId call) {
    if (!call)
        return Site{0};
    const model::Call& row = model[call];
    const std::uint64_t place = row.stack ? placeOf(row.stack) : 0;
    const std::uint64_t early =
        call < m_policy.since ? 1 : 0; // So that later repeats start a finding of their own.
    return Site{place << 9 | early << 8 | static_cast<std::uint64_t>(row.function)};
}

std::uint32_t Inspection::placeOf(model::StackId id) {
    std::uint32_t& place = m_placeOfStack[id.index()];
    if (place != 0)
        return place;
    const model::Stack& stack = model[id];
    std::string key = std::to_string(id.index());
    if (stack.site >= 0) {
        const model::Frame& frame = stack.frames[stack.site];
        key = frame.file.empty() ? fmt::format("{}+{}", frame.module, frame.offset)
                                 : fmt::format("{}:{}", frame.file, frame.line);
    }
    // Suppressing one caller of a shared function must not hide the others behind the same site.
    for (const std::size_t line : m_policy.suppressions.linesMatching(stack.frames))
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
            if (model[id].blocking && model[id].returned)
                m_hostWaits[model.processOf(id).index()].push_back(id);
    }
    return m_hostWaits;
}

bool Inspection::ranToItsEnd(ProcessId process) const {
    const bool stopped = model.ending && model.ending->stopCause != session::StopCause::None;
    const bool incomplete = model.truncated || (model.ending && model.ending->droppedCalls > 0);
    return model[process].fate == model::Fate::Exited && !stopped && !incomplete;
}

Analysis Inspection::conclude() && {
    Analysis analysis;
    for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note}) {
        for (Finding& finding : m_findings) {
            if (finding.severity != severity || finding.call < m_policy.since)
                continue;
            std::span<const model::Frame> frames;
            if (finding.call && model[finding.call].stack)
                frames = model[model[finding.call].stack].frames;
            if (m_policy.suppressions.hides(finding.rule, frames))
                ++analysis.suppressed;
            else
                analysis.findings.push_back(std::move(finding));
        }
    }
    return analysis;
}

} // namespace clscope::findings
