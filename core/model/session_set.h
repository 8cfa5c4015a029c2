#pragma once

#include "core/model/statistics.h"

#include <filesystem>

/// Several sessions that are reported or exported as one, such as the ranks of an MPI job.
namespace clscope::model {

struct Member {
    std::size_t index = 0;
    std::filesystem::path file;
    std::optional<int> rank; ///< Only if every session has a rank of its own.
    std::string label;       ///< "rank 3", or else the file's name.
    /// When it began on the set's clock. Ranks follow their hosts' clocks, and other sessions all begin at
    /// zero.
    Nanoseconds offset = 0;
};

struct SessionSet {
    std::vector<Member> members; ///< Ranks in their order, and other sessions as given.
    std::optional<int> jobSize;
    /// Why sessions that have ranks are not those of one job. They then go by their file names.
    std::string mixture;
    /// Why it is not sure that the ranks are of one job. It is known once forEachMember() has seen them all.
    std::string doubt;
};

/// It reads only the start of each. Throws Error.
SessionSet sessionSetOf(const std::vector<std::string>& files);

/// Loads one at a time, and gives it with `range`, which is of the set's clock, on its own. Throws Error,
/// also when the range begins after all have ended.
void forEachMember(SessionSet& set, TimeRange range,
                   const std::function<void(const Member&, const Model&, TimeRange)>& visit);

/// "ranks 0-3, 7", or the names of the files. `indices` are in order.
std::string describeMembers(std::span<const Member> members, std::span<const std::size_t> indices);

} // namespace clscope::model
