#pragma once

#include "core/query/matcher.h"

namespace clscope::query {

/// Reads "1.5..2", "1.5.." or "..2", in seconds. Throws Error.
model::TimeRange parseRange(std::string_view text);

/// The part of a session that a report or an export is about, by the same rules as the app's pages.
class Scope {
public:
    /// The whole session, by default. Throws Error when the range begins after the session's end.
    Scope(const model::Model& model, model::TimeRange range = {}, Filter filter = {});

    const model::TimeRange range;
    const Filter filter;

    bool isWhole() const { return range == model::TimeRange() && filter.empty(); }
    bool has(model::CallId call) const;       ///< It overlaps the range, and passes the filter.
    bool has(model::CommandId command) const; ///< It was enqueued in the range, and passes the filter.
    bool has(model::ObjectId object) const;   ///< It was alive in the range. The filter leaves objects alone.
    const Matcher& matches() const { return m_matches; }
    /// The highest value within the range, and the one at its end.
    std::int64_t peakOf(const model::Series& series) const;
    std::int64_t lastOf(const model::Series& series) const { return series.at(range.to); }

    /// "Only from 1.50 s to 2.00 s, and only what passes the filter 'solve'."; empty for the whole session.
    std::string describe() const;

private:
    const model::Model& m_model;
    Matcher m_matches;
};

} // namespace clscope::query
