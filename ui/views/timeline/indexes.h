#pragma once

#include "core/query/filter.h"
#include "ui/views/timeline/rows.h"

#include <stop_token>

/// What takes a pass over the session to find. Tasks build these, so that no frame has to.
namespace clscope::ui::timeline {

/// The calls that are drawn as marks on a row.
class MarkedCalls {
public:
    MarkedCalls() = default;
    MarkedCalls(const model::Model& model, const std::stop_token& stop);

    /// An object's retains and releases in order, without Object::releasedBy.
    std::span<const model::CallId> referenceChanges(model::ObjectId object) const;
    std::span<const model::CallId> failures(model::ThreadId thread) const;

private:
    std::vector<std::uint32_t> m_ends; ///< Where each object's part of m_changes ends.
    std::vector<model::CallId> m_changes;
    std::vector<std::vector<model::CallId>> m_failures;
};

/// The part of each lane that passes a filter. It is a lane too, so a single match among millions shows.
class MatchingLanes {
public:
    MatchingLanes(const model::Model& model, std::span<const RowKey> lanes, const query::Filter& filter,
                  const std::stop_token& stop);

    std::optional<Lane> laneOf(RowKey key) const;

private:
    std::map<RowKey, std::variant<model::Column<model::CallId>, model::Column<model::CommandId>,
                                  model::Column<model::ObjectId>>>
        m_lanes;
};

} // namespace clscope::ui::timeline
