#pragma once

#include <sys/types.h>

#include <csignal>
#include <string>
#include <vector>

// The C library's own name for clone(). ThreadSanitizer replaces the public one, and takes it for a fork.
extern "C" int cloneProcess(int (*run)(void*), void* stack, int flags, void* argument, ...) asm("__clone");

namespace clscope::twin {

/// The environment of this process, as NAME=VALUE.
std::vector<std::string> ownEnvironment();

/// Starts a program as a child, without copying the caller's memory. The program inherits the caller's signal
/// mask, its ignored signals, and those of its descriptors that are not closed on exec.
class Spawn {
public:
    static constexpr int nullDevice = -1;

    struct Plan {
        std::vector<std::string> command; ///< A program's name without a slash is looked for on PATH.
        std::vector<std::string> environment;
        /// The caller's descriptors, or nullDevice, that become the program's 0, 1, 2 and so on.
        std::vector<int> descriptors;
        bool diesWithCaller = false; ///< It is killed when the thread that started it ends.
    };

    explicit Spawn(Plan plan);
    Spawn(const Spawn&) = delete;
    Spawn& operator=(const Spawn&) = delete;

    /// The process's id, or -1 with errno set. This allocates nothing, takes no lock and makes only bare
    /// system calls, so that runUnseen()'s go-between can use it.
    pid_t start();

private:
    int becomeProgram();
    bool arrangeDescriptors();

    Plan m_plan;
    std::vector<std::string> m_candidates; ///< The paths to try, in order.
    std::vector<const char*> m_arguments;
    std::vector<const char*> m_variables;
    std::vector<char> m_stack;
    sigset_t m_callersMask{};
    int m_error = 0;
};

} // namespace clscope::twin
