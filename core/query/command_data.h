#pragma once

#include "core/model/versions.h"

#include <stop_token>

/// A command's data, and how that changes over the run, in a session with --contents.
namespace clscope::query {

/// A memory object that a command uses, or one number of a launch's other arguments.
struct Datum {
    std::string name; ///< "dst", "p.dt"; for a transfer, the object's.
    model::ObjectId object;
    model::VersionId before;
    model::VersionId after; ///< The same as `before` if the command cannot write it.
    std::optional<model::NamedNumber> number;

    bool isChanged(const model::Model& model) const {
        return after && (!before || model[before].statistics.hash != model[after].statistics.hash);
    }
};

/// Memory first, each in the order of the arguments.
std::vector<Datum> dataOf(const model::Model& model, model::CommandId command);

/// Values against positions that count from 1. Neighbours are merged where there are thousands.
struct Trend {
    std::vector<double> positions;
    std::vector<double> low; ///< NaN where there is none.
    std::vector<double> high;
    std::vector<double> nans;
    bool changes = false;
};

/// The extremes and the count of NaN of each version in an object's history.
Trend trendOf(const model::Model& model, model::ObjectId object);
/// One of numbersOf() at each of these launches.
Trend trendOf(const model::Model& model, std::span<const model::CommandId> launches,
              const std::string& number, const std::stop_token& stop = {});

} // namespace clscope::query
