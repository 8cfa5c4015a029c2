#pragma once

#include <optional>
#include <string>

/// Where this process runs, and what the launcher of an MPI job has told it.
namespace clscope::record {

std::string hostName();
std::optional<int> mpiRank();
std::optional<int> mpiRanks();
/// The same for all ranks of one job, and empty if the launcher gives no such thing.
std::string mpiJob();

} // namespace clscope::record
