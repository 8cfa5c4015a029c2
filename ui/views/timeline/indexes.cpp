#include "ui/views/timeline/indexes.h"

#include "core/query/matcher.h"

#include <numeric>

namespace clscope::ui::timeline {
using namespace model;

namespace {

constexpr std::size_t rowsBetweenStopChecks = 1 << 16;

bool changesReferences(api::Role role) {
    return role == api::Role::Retain || role == api::Role::Release;
}

/// A session with no retain needs no scan: each object's only change is then its last release.
bool anyRetains(const Model& model) {
    for (std::size_t function = 0; function < api::functionCount; ++function)
        if (model.callsByFunction[function] > 0 && api::signatures[function].effect.role == api::Role::Retain)
            return true;
    return false;
}

} // namespace

MarkedCalls::MarkedCalls(const Model& model, const std::stop_token& stop) : m_failures(model.threads.size()) {
    for (const CallId id : model.failedCalls)
        m_failures[model[id].thread.index()].push_back(id);
    if (!anyRetains(model))
        return;

    std::vector<std::pair<ObjectId, CallId>> changes;
    std::vector<std::uint32_t> next(model.objects.size());
    for (const CallId id : model.calls.ids()) {
        if (id.index() % rowsBetweenStopChecks == 0 && stop.stop_requested())
            return;
        const Call& call = model[id];
        if (changesReferences(call.role()) && call.subject && !call.failed() &&
            model[call.subject].releasedBy != id) {
            changes.emplace_back(call.subject, id);
            ++next[call.subject.index()];
        }
    }
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
    m_changes.resize(changes.size());
    for (const auto& [object, call] : changes)
        m_changes[next[object.index()]++] = call;
    m_ends = std::move(next);
}

std::span<const CallId> MarkedCalls::referenceChanges(ObjectId object) const {
    if (object.index() >= m_ends.size())
        return {};
    const std::uint32_t start = object.index() == 0 ? 0 : m_ends[object.index() - 1];
    return std::span(m_changes).subspan(start, m_ends[object.index()] - start);
}

std::span<const CallId> MarkedCalls::failures(ThreadId thread) const {
    return thread.index() < m_failures.size() ? m_failures[thread.index()] : std::span<const CallId>();
}

MatchingLanes::MatchingLanes(const Model& model, std::span<const RowKey> lanes, const query::Filter& filter,
                             const std::stop_token& stop) {
    const query::Matcher matches(model, filter);
    const auto keepMatches = [&]<typename RowId>(RowKey key, const Column<RowId>& lane) {
        Column<RowId> kept;
        for (std::size_t row = 0; row < lane.size(); ++row) {
            if (row % rowsBetweenStopChecks == 0 && stop.stop_requested())
                return;
            if (matches(lane[row]))
                kept.append(lane[row]);
        }
        m_lanes[key] = std::move(kept);
    };
    for (const RowKey key : lanes)
        if (const std::optional<Lane> lane = timeline::laneOf(model, key))
            std::visit([&](const auto* rows) { keepMatches(key, *rows); }, *lane);
}

std::optional<Lane> MatchingLanes::laneOf(RowKey key) const {
    const auto found = m_lanes.find(key);
    if (found == m_lanes.end())
        return std::nullopt;
    return std::visit([](const auto& rows) { return Lane(&rows); }, found->second);
}

} // namespace clscope::ui::timeline
