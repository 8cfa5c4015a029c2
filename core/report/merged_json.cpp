#include "core/report/merged.h"

#include <nlohmann/json.hpp>

namespace clscope::report {

std::string MergedReport::asJson() const {
    using Json = nlohmann::ordered_json;
    Json sessions = Json::array(), imbalance = Json::array(), gaps = Json::array(), found = Json::array();
    std::uint64_t calls = 0;
    for (const model::Member& member : m_members) {
        const Session& session = m_sessions[member.index];
        sessions.push_back({{"file", member.file.string()},
                            {"rank", member.rank ? Json(*member.rank) : Json()},
                            {"host", session.host.empty() ? Json() : Json(session.host)},
                            {"offset_ns", member.offset}});
        sessions.back().update(Json::parse(session.json));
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
        gaps.push_back(Json::parse(gap.printed));
        gaps.back().update({{"count", gap.finding.count}, {"sessions", gap.members}});
    }
    if (const std::string missing = missingRanks(); !missing.empty())
        gaps.push_back({{"kind", "ranks-missing"},
                        {"count", m_members.back().rank.value_or(0) - std::ssize(m_members) + 1},
                        {"message", missing},
                        {"rules", Json::array()},
                        {"site", nullptr},
                        {"sessions", Json::array()}});
    for (const auto& [printed, finding, members] : sortedFindings()) {
        found.push_back(Json::parse(printed).front());
        found.back().update({{"count", finding.count},
                             {"cost_ns", finding.cost > 0 ? Json(finding.cost) : Json()},
                             {"sessions", members}});
    }
    const Json whole{{"calls", calls},
                     {"truncated", std::ranges::any_of(m_sessions, &Session::truncated)},
                     {"estimated", m_estimated},
                     {"imbalance", imbalance},
                     {"coverage", {{"complete", gaps.empty()}, {"scope", m_scope}, {"gaps", gaps}}},
                     {"findings", found},
                     {"sessions", sessions}};
    return whole.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace clscope::report
