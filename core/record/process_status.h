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
/// A process as it sees itself.
struct NamespacedId {
    pid_t id = 0;
    std::uint64_t pidNamespace = 0; ///< Its inode, or zero if the process has no /proc.
};

/// Its id as this process sees it. Empty when it is in another namespace, and gone or no descendant.
std::optional<pid_t> localIdOf(NamespacedId process);
std::string nameOf(pid_t process);
/// False too when its environment cannot be read.
bool lacksVariable(pid_t process, const std::string& name);
std::vector<pid_t> descendantsOf(pid_t ancestor);
/// The paths of the files that it has mapped, with repeats.
std::vector<std::string> mappedFiles(pid_t process);

} // namespace clscope::record
