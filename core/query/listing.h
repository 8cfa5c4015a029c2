#pragma once

#include "core/query/filter.h"
#include "core/query/rows.h"

#include <stop_token>

/// The rows of the large tables, filtered and sorted. Once stopped, each returns soon, with any rows.
namespace clscope::query {

/// A key that a kind of row does not have leaves them in time order.
enum class SortKey : std::uint8_t {
    Time,
    Name,
    Duration, ///< A call's, a command's on the device, or an object's lifetime.
    Subject,  ///< The object of a call or command; the context of an object.
    Status,   ///< A call's result, or an object's state.
    Lane,     ///< A call's thread, or a command's queue.
    Site,
    Size, ///< Bytes, or a launch's work-items.
    Bandwidth,
    Waited, ///< From queued to running.
    References,
};

struct Query {
    Filter filter;
    model::TimeRange range;
    SortKey key = SortKey::Time;
    bool descending = false;
};

/// Those that overlap the range.
Rows listCalls(const model::Model& model, const Query& query, const std::stop_token& stop);

/// Calls that failed, or whose command did; with a `group`, those of its code and function.
Rows listFailures(const model::Model& model, const Query& query, std::optional<model::ErrorCount> group);

struct ObjectChoice {
    std::optional<api::ObjectKind> kind;
    bool held = true;
    bool lingering = true;
    bool destroyed = true;
    std::optional<Nanoseconds> aliveAt;
};
/// Those that were alive at some time in the range.
Rows listObjects(const model::Model& model, const Query& query, ObjectChoice choice,
                 const std::stop_token& stop);

/// Commands enqueued within the range.
Rows listLaunches(const model::Model& model, const Query& query, const std::stop_token& stop);
Rows listTransfers(const model::Model& model, const Query& query, const model::CommandFilter& keep,
                   const std::stop_token& stop);

/// Bytes a second; zero when the command was not timed.
double bandwidthOf(const model::Model& model, model::CommandId transfer);
/// Up to the end of the session, for an object that is alive.
Nanoseconds lifetimeOf(const model::Model& model, model::ObjectId object);

} // namespace clscope::query
