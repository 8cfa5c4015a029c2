#include "core/capture/sanitizer/watchpoints.h"

#include "core/capture/sanitizer/touches.h"

#include <fcntl.h>
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>

namespace clscope::capture {
namespace {

struct Armed {
    /// Held while the watchpoint is set up, taken down or looked at by the signal's handler.
    std::atomic_flag busy;
    std::atomic<int> descriptor = -1;
    Word identity = 0;
    Watchpoint point;
    int hitsLeft = 0;
    std::atomic<Toucher> toucher = Toucher::Bystander;

    /// The program may have closed the descriptor, and opened a file of its own with that number.
    bool isStillOurs() const {
        Word found = 0;
        return descriptor >= 0 && ioctl(descriptor, PERF_EVENT_IOC_ID, &found) == 0 && found == identity;
    }
};

constinit std::array<Armed, 48> armedWatchpoints;

void onWatchpoint(int /*signal*/, siginfo_t* cause, void* interrupted) {
    const int programsError = errno;
    const bool isFromDescriptor = cause->si_code == POLL_IN || cause->si_code == POLL_HUP;
    for (Armed& armed : armedWatchpoints) {
        if (!isFromDescriptor || armed.descriptor != cause->si_fd || armed.busy.test_and_set())
            continue;
        if (armed.point.thread == gettid())
            armed.toucher = identifyToucher(armed.point, *static_cast<const ucontext_t*>(interrupted));
        if ((armed.toucher != Toucher::Bystander || --armed.hitsLeft <= 0) && armed.isStillOurs())
            ioctl(armed.descriptor, PERF_EVENT_IOC_DISABLE, 0);
        const Watchpoint point = armed.point;
        const bool touched = armed.toucher == Toucher::Program;
        armed.busy.clear();
        if (touched)
            recordTouch(point, *static_cast<const ucontext_t*>(interrupted));
    }
    errno = programsError;
}

/// A forked child's copies would keep its parent's watchpoints taken.
void closeInChild() {
    for (Armed& armed : armedWatchpoints) {
        if (armed.isStillOurs())
            close(armed.descriptor);
        armed.descriptor = -1;
        armed.busy.clear();
    }
}

bool claimSignal() {
    struct sigaction action{};
    sigaction(SIGURG, nullptr, &action);
    if (action.sa_handler != SIG_DFL)
        return action.sa_sigaction == onWatchpoint;
    [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, closeInChild);
    action.sa_sigaction = onWatchpoint;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    sigfillset(&action.sa_mask);
    return sigaction(SIGURG, &action, nullptr) == 0;
}

int openWatchpoint(const Watchpoint& point, bool inSystemCalls) {
    perf_event_attr request{};
    request.type = PERF_TYPE_BREAKPOINT;
    request.size = sizeof request;
    request.bp_type = HW_BREAKPOINT_RW;
    request.bp_addr = point.address;
    request.bp_len = point.length;
    request.sample_period = 1;
    request.disabled = 1;
    request.exclude_kernel = !inSystemCalls;
    request.exclude_hv = 1;
    return static_cast<int>(
        syscall(SYS_perf_event_open, &request, point.thread, -1, -1, PERF_FLAG_FD_CLOEXEC));
}

/// Zero, or the system's error.
int arm(Armed& armed, const Watchpoint& point) {
    constexpr int mostBystanders = 256;
    int descriptor = openWatchpoint(point, point.inSystemCalls);
    if (descriptor < 0 && point.inSystemCalls)
        descriptor = openWatchpoint(point, false);
    if (descriptor < 0)
        return errno;
    const f_owner_ex owner{F_OWNER_TID, point.thread};
    if (fcntl(descriptor, F_SETOWN_EX, &owner) != 0 || fcntl(descriptor, F_SETSIG, SIGURG) != 0 ||
        fcntl(descriptor, F_SETFL, O_ASYNC) != 0 ||
        ioctl(descriptor, PERF_EVENT_IOC_ID, &armed.identity) != 0) {
        const int error = errno;
        close(descriptor);
        return error;
    }
    armed.point = point;
    armed.hitsLeft = mostBystanders;
    armed.toucher = Toucher::Bystander;
    armed.descriptor = descriptor;
    // A driver's thread may block the signal, so there the watchpoint turns itself off at its first hit.
    if (point.isProgramsThread)
        ioctl(descriptor, PERF_EVENT_IOC_ENABLE, 0);
    else
        ioctl(descriptor, PERF_EVENT_IOC_REFRESH, 1);
    return 0;
}

void disarm(Armed& armed) {
    while (armed.busy.test_and_set())
        sched_yield();
    if (armed.isStillOurs())
        close(armed.descriptor);
    armed.descriptor = -1;
    armed.busy.clear();
}

std::string_view explain(int error) {
    switch (error) {
    case 0:
    case ESRCH: return {}; // The thread has ended.
    case EACCES:
    case EPERM:
        return "the system denies the processor's watchpoints. Allow them with sysctl "
               "kernel.perf_event_paranoid=2, or give the container CAP_PERFMON.";
    case ENOSPC: return "a debugger had taken the processor's watchpoints. Run the program without it.";
    case EMFILE:
    case ENFILE: return "the program had no file descriptor left. Raise ulimit -n.";
    default: return "this system has no watchpoints. Try another machine, or make the command blocking.";
    }
}

bool isSignalBlocked() {
    sigset_t blocked{};
    pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
    return sigismember(&blocked, SIGURG) == 1;
}

} // namespace

std::string_view armWatchpoints(std::span<const Watchpoint> wanted) {
    for (Armed& armed : armedWatchpoints)
        if (armed.descriptor >= 0 && std::ranges::count(wanted, armed.point) == 0)
            disarm(armed);
    if (wanted.empty())
        return {};
    if (!touchesCanBeIdentified)
        return explain(ENOSYS);
    // A thread that blocks the signal may be collecting all of its signals with sigwait().
    if (isSignalBlocked() || !claimSignal())
        return "the program handles or blocks SIGURG, which clscope needs for that. Leave that signal alone "
               "in a run that is to be checked.";

    std::string_view problem;
    for (const Watchpoint& point : wanted) {
        const auto isIt = [&point](const Armed& armed) {
            return armed.descriptor >= 0 && armed.point == point;
        };
        const auto isFree = [](const Armed& armed) { return armed.descriptor < 0; };
        const auto free = std::ranges::find_if(armedWatchpoints, isFree);
        if (std::ranges::any_of(armedWatchpoints, isIt))
            continue;
        const std::string_view failure = explain(free == armedWatchpoints.end() ? EMFILE : arm(*free, point));
        if (point.isProgramsThread && !failure.empty())
            problem = failure;
    }
    return problem;
}

WatchpointHits watchpointHits() {
    WatchpointHits hits;
    for (const Armed& armed : armedWatchpoints) {
        if (armed.descriptor >= 0 && armed.toucher == Toucher::Program)
            hits.commands.push_back(armed.point.command);
        if (armed.descriptor >= 0 && armed.toucher == Toucher::DriversThread)
            hits.driversThreads.push_back(armed.point.thread);
    }
    return hits;
}

} // namespace clscope::capture
