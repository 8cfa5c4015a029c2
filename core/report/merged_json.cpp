#include "core/report/merged.h"

#include "core/findings/set_coverage.h"

namespace clscope::report {

std::string MergedReport::asJson() const {
    Json sessions = Json::array(), imbalance = Json::array(), gaps = Json::array(), found = Json::array();
    std::uint64_t calls = 0;
    for (const model::Member& member : m_set.members) {
        const Session& session = m_sessions[member.index];
        sessions.push_back({{"file", member.file.string()},
                            {"rank", member.rank ? Json(*member.rank) : Json()},
                            {"host", session.host.empty() ? Json() : Json(session.host)},
                            {"offset_ns", member.offset}});
        sessions.back().update(session.json);
        calls += session.calls;
    }
    for (const Spread& spread : spreads()) {
        const Measure& measure = *spread.measure;
        Json values = Json::array();
        for (const std::optional<std::int64_t>& value : measure.values)
            values.push_back(value.value_or(0));
        imbalance.push_back({{"measure", measure.key},
                             {"kernel", measure.kernel.empty() ? Json() : Json(measure.kernel)},
                             {"unit", measure.inBytes ? "bytes" : "ns"},
                             {"values", values},
                             {"mean", spread.mean},
                             {"ratio", spread.ratio()},
                             {"most_in", spread.mostIn}});
    }
    for (const Shared& gap : m_gaps.items) {
        gaps.push_back(gap.json);
        gaps.back().update({{"count", gap.finding.count}, {"sessions", gap.members}});
    }
    for (const findings::Gap& gap : findings::gapsOf(m_set))
        gaps.emplace_back(gapJson(gap))["sessions"] = Json::array();
    for (const auto& [printed, json, finding, members] : sortedFindings()) {
        found.push_back(json);
        found.back().update({{"count", finding.count},
                             {"cost_ns", finding.cost > 0 ? Json(finding.cost) : Json()},
                             {"sessions", members}});
    }
    const Json whole{
        {"headline", textOrNull(bySessions(m_headlines))},
        {"calls", calls},
        {"truncated", std::ranges::any_of(m_sessions, &Session::truncated)},
        {"estimated", m_estimated},
        {"instrumented",
         {{"host_times", !bySessions(m_instrumented).empty()},
          {"kernel_times", m_hasCheckedKernels},
          {"message", textOrNull(bySessions(m_instrumented))}}},
        {"imbalance", imbalance},
        {"coverage", {{"complete", gaps.empty()}, {"scope", bySessions(m_scopes)}, {"gaps", gaps}}},
        {"findings", found},
        {"sessions", sessions}};
    return dumped(whole);
}

} // namespace clscope::report
