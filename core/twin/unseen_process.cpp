// A process that calls execve() always signals its parent with SIGCHLD. So the program is the child of a
// go-between, which never calls it, and which is made to end without a signal. Plain wait() ignores such a
// child. The go-between has descriptors of its own, but shares the caller's memory, which is how the input
// and the output travel. It runs as vfork() does, in the place of a thread that was started for the purpose.
#include "core/twin/unseen_process.h"

#include "core/twin/spawn.h"

#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <vector>

namespace clscope::twin {
namespace {

constexpr std::size_t stackBytes = 256 << 10;

/// What the three processes share. The two new ones make bare system calls, and take no lock: a library that
/// is preloaded would take their descriptors for the caller's, and they may be killed at any time.
struct Errand {
    Spawn program;
    std::string_view input;
    std::chrono::milliseconds patience{};
    std::vector<char> stack = std::vector<char>(stackBytes);

    int error = 0;
    char* output = nullptr; ///< Mapped memory.
    std::size_t room = 0;
    std::size_t size = 0;

    int fail() {
        error = errno;
        return 1;
    }
};

/// They are the first two descriptors that the go-between opens.
constexpr int ourEnd = 0, programsEnd = 1;

void closeAllDescriptors() {
#ifdef SYS_close_range
    if (syscall(SYS_close_range, 0U, ~0U, 0U) == 0)
        return;
#endif
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    for (rlim_t descriptor = 0; descriptor < std::min<rlim_t>(limit.rlim_cur, 1 << 20); ++descriptor)
        syscall(SYS_close, descriptor);
}

bool growOutput(Errand& errand) {
    const std::size_t room = std::max<std::size_t>(2 * errand.room, 1 << 20);
    const long address = errand.output ? syscall(SYS_mremap, errand.output, errand.room, room, MREMAP_MAYMOVE)
                                       : syscall(SYS_mmap, nullptr, room, PROT_READ | PROT_WRITE,
                                                 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0L);
    if (address == -1)
        return false;
    errand.output = reinterpret_cast<char*>(address);
    errand.room = room;
    return true;
}

bool becomesReady(short event, Errand& errand) {
    pollfd end{ourEnd, event, 0};
    timespec patience{errand.patience.count() / 1000, errand.patience.count() % 1000 * 1'000'000};
    errno = ETIMEDOUT;
    return syscall(SYS_ppoll, &end, 1L, &patience, nullptr, 0L) > 0;
}

/// False, with errno set, if it fails. A program that stops reading or crashes only has a short output.
bool exchange(Errand& errand) {
    for (std::string_view rest = errand.input; !rest.empty();) {
        if (!becomesReady(POLLOUT, errand))
            return false;
        const long sent =
            syscall(SYS_sendto, ourEnd, rest.data(), rest.size(), MSG_NOSIGNAL | MSG_DONTWAIT, nullptr, 0);
        if (sent < 0 && errno != EAGAIN)
            break;
        rest.remove_prefix(std::max(sent, 0L));
    }
    syscall(SYS_shutdown, ourEnd, SHUT_WR);
    for (;;) {
        if ((errand.size == errand.room && !growOutput(errand)) || !becomesReady(POLLIN, errand))
            return false;
        const long count = syscall(SYS_read, ourEnd, errand.output + errand.size, errand.room - errand.size);
        if (count <= 0)
            return true;
        errand.size += count;
    }
}

int goBetween(void* shared) {
    Errand& errand = *static_cast<Errand*>(shared);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    closeAllDescriptors();
    std::array<int, 2> ends{};
    if (syscall(SYS_chdir, "/") != 0 || syscall(SYS_socketpair, AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0)
        return errand.fail();
    const pid_t program = errand.program.start();
    if (program < 0)
        return errand.fail();
    syscall(SYS_close, programsEnd);
    if (!exchange(errand)) {
        errand.fail();
        syscall(SYS_kill, program, SIGKILL);
    }
    syscall(SYS_wait4, program, nullptr, 0, nullptr);
    return 0;
}

/// The thread stands still until the go-between has ended.
void* lendThread(void* shared) {
    Errand& errand = *static_cast<Errand*>(shared);
    const int process =
        cloneProcess(goBetween, errand.stack.data() + stackBytes, CLONE_VM | CLONE_VFORK, shared);
    if (process < 0)
        errand.fail();
    else
        waitpid(process, nullptr, __WALL);
    return nullptr;
}

} // namespace

ProcessAnswer runUnseen(const std::string& program, const char* argument, std::string_view input,
                        std::chrono::milliseconds patience, const std::vector<std::string>& environment) {
    Errand errand{Spawn({.command = {program, argument},
                         .environment = environment,
                         .descriptors = {programsEnd, programsEnd, Spawn::nullDevice},
                         .diesWithCaller = true}),
                  input, patience};
    // The thread and both processes inherit the mask. So the caller's handlers never run in them, and a
    // Ctrl+C that the caller survives does not end them.
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread{};
    const int refusal = pthread_create(&thread, nullptr, lendThread, &errand);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    if (refusal != 0)
        return {refusal};

    // A cancellation here would free the errand under the go-between.
    int cancelling = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelling);
    pthread_join(thread, nullptr);
    pthread_setcancelstate(cancelling, nullptr);
    if (!errand.output)
        return {errand.error};
    ProcessAnswer answer{errand.error, {errand.output, errand.size}};
    munmap(errand.output, errand.room);
    return answer;
}

} // namespace clscope::twin
