// Until execve() the child shares the caller's memory, and the caller stands still, as with vfork().
// posix_spawn() works the same way, but it cannot tie the child's life to the caller's, and a preloaded
// library may replace it.
#include "core/twin/spawn.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <utility>

namespace clscope::twin {
namespace {

constexpr std::size_t childStackBytes = 256 << 10;
constexpr std::size_t kernelMaskBytes = NSIG / 8;

std::vector<std::string> candidatesFor(const std::string& program) {
    if (program.empty() || program.find('/') != std::string::npos)
        return {program};
    const char* path = std::getenv("PATH");
    const std::string folders = path ? path : "/bin:/usr/bin";
    std::vector<std::string> candidates;
    for (std::size_t start = 0, end = 0; start <= folders.size(); start = end + 1) {
        end = std::min(folders.find(':', start), folders.size());
        candidates.push_back(
            folders.substr(start, end - start).append(end > start ? "/" : "").append(program));
    }
    return candidates;
}

std::vector<const char*> pointersTo(const std::vector<std::string>& strings) {
    std::vector<const char*> pointers(strings.size() + 1);
    std::ranges::transform(strings, pointers.begin(), &std::string::c_str);
    return pointers;
}

/// A handler of the caller's must not run in the child, where it would work on the caller's memory.
void forgetHandlers() {
    for (int signal = 1; signal < NSIG; ++signal) {
        // The kernel's struct sigaction begins with the handler, and is all zeros for the default.
        std::array<void (*)(int), 8> action{}, standard{};
        if (syscall(SYS_rt_sigaction, signal, nullptr, action.data(), kernelMaskBytes) == 0 &&
            action[0] != SIG_DFL && action[0] != SIG_IGN)
            syscall(SYS_rt_sigaction, signal, standard.data(), nullptr, kernelMaskBytes);
    }
}

} // namespace

std::vector<std::string> ownEnvironment() {
    std::vector<std::string> variables;
    for (char** variable = environ; variable && *variable; ++variable)
        variables.emplace_back(*variable);
    return variables;
}

Spawn::Spawn(Plan plan)
    : m_plan(std::move(plan)), m_candidates(candidatesFor(m_plan.command.front())),
      m_arguments(pointersTo(m_plan.command)), m_variables(pointersTo(m_plan.environment)),
      m_stack(childStackBytes) {}

pid_t Spawn::start() {
    sigset_t all;
    sigfillset(&all);
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &all, &m_callersMask, kernelMaskBytes);
    const pid_t process =
        cloneProcess([](void* spawn) { return static_cast<Spawn*>(spawn)->becomeProgram(); },
                     m_stack.data() + m_stack.size(), CLONE_VM | CLONE_VFORK | SIGCHLD, this);
    if (process < 0)
        m_error = errno;
    else if (m_error != 0)
        syscall(SYS_wait4, process, nullptr, 0, nullptr);
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &m_callersMask, nullptr, kernelMaskBytes);
    errno = m_error;
    return m_error == 0 ? process : -1;
}

bool Spawn::arrangeDescriptors() {
    const int count = static_cast<int>(m_plan.descriptors.size());
    // One that an earlier target would replace is first moved out of the way.
    for (int target = 0; target < count; ++target)
        if (int& source = m_plan.descriptors[target]; source != nullDevice && source < target) {
            source = static_cast<int>(syscall(SYS_fcntl, source, F_DUPFD_CLOEXEC, count));
            if (source < 0)
                return false;
        }
    for (int target = 0; target < count; ++target) {
        const long source = m_plan.descriptors[target] == nullDevice
                                ? syscall(SYS_openat, AT_FDCWD, "/dev/null", O_RDWR | O_CLOEXEC)
                                : m_plan.descriptors[target];
        if (source < 0 || (source == target ? syscall(SYS_fcntl, target, F_SETFD, 0)
                                            : syscall(SYS_dup3, source, target, 0)) < 0)
            return false;
    }
    return true;
}

int Spawn::becomeProgram() {
    if (m_plan.diesWithCaller)
        syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL, 0L, 0L, 0L);
    if (!arrangeDescriptors()) {
        m_error = errno;
        return 1;
    }
    forgetHandlers();
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &m_callersMask, nullptr, kernelMaskBytes);
    bool denied = false;
    for (const std::string& candidate : m_candidates) {
        syscall(SYS_execve, candidate.c_str(), m_arguments.data(), m_variables.data());
        denied = denied || errno == EACCES;
        if (errno != EACCES && errno != ENOENT && errno != ENOTDIR && errno != ESTALE)
            break;
    }
    m_error = denied && errno == ENOENT ? EACCES : errno;
    return 1;
}

} // namespace clscope::twin
