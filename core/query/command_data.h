#pragma once

#include "core/data/element_table.h"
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

/// What an object held from one change to the next. The same bytes may be measured several times, as when a
/// kernel that only reads them gives them a type.
struct Held {
    model::VersionId first;
    model::VersionId fullest; ///< The measurement that says most about them.
};
/// These are the versions that a user counts. Memory that nothing has written is not among them.
std::vector<Held> changesOf(const model::Model& model, model::ObjectId object);
/// How many of them had begun by that moment.
std::size_t changesUpTo(const model::Model& model, std::span<const Held> changes, model::Moment moment);

/// Values against positions that count from 1. Neighbours are merged where there are thousands.
struct Trend {
    std::vector<double> positions;
    std::vector<double> low; ///< NaN where there is none.
    std::vector<double> high;
    std::vector<double> mean;
    std::vector<double> nans;
};

/// The extremes, the mean and the count of NaN of each version.
Trend trendOf(const model::Model& model, std::span<const Held> changes);
/// The same for one number of each element, which takes the bytes. Versions whose bytes were not kept are
/// left out, and of a long history only some are read.
Trend trendOf(const model::Model& model, std::span<const Held> changes, std::uint64_t elementBytes,
              const data::ElementTable::Column& field, const std::stop_token& stop = {});
/// One of numbersOf() at each of these launches.
Trend trendOf(const model::Model& model, std::span<const model::CommandId> launches,
              const std::string& number, const std::stop_token& stop = {});

} // namespace clscope::query
