#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

/// What /proc says about a process.
namespace clscope::record {

struct ProcessStatus {
    pid_t parent = 0;
    bool running = false;
    std::uint64_t residentBytes = 0;
    std::optional<int> waitStatus; ///< Of one that has ended, until its parent collects it.
};

ProcessStatus statusOf(pid_t process);
std::vector<pid_t> descendantsOf(pid_t ancestor);
/// The paths of the files that it has mapped, with repeats.
std::vector<std::string> mappedFiles(pid_t process);

} // namespace clscope::record
