#include "core/capture/watcher.h"

#include "core/capture/process_state.h"
#include "core/capture/thread_log.h"

#include <csignal>
#include <mutex>
#include <thread>

namespace clscope::capture {
namespace {

using namespace std::chrono_literals;

std::array<std::atomic<Poll>, 6> polls;
std::atomic<std::size_t> pollCount = 0;

struct Watcher {
    std::once_flag started;
    std::atomic<int> waitingThreads = 0;
    std::atomic<int> expectedDestructors = 0;
    std::atomic<bool> busy = false; ///< Its thread is starting up or polling.
    std::atomic<int> pauses = 0;
    std::atomic<bool> exiting = false;
    std::atomic<bool> stopped = false;
};

thread_local bool onWatcherThread = false;

/// Brings the watcher to rest, and keeps it so until `resumeWatcher`. It may be in a callback of the
/// program's that waits for this very thread, so the wait for it has an end.
void pauseWatcher() {
    auto& watcher = processState<Watcher>();
    ++watcher.pauses;
    for (int tries = 0; watcher.busy && !onWatcherThread && tries < 1000; ++tries)
        std::this_thread::sleep_for(1ms);
}

void resumeWatcher() {
    --processState<Watcher>().pauses;
}

void pollOrReport(Occasion occasion) noexcept {
    try {
        pollEvents(occasion);
    } catch (const std::exception& failure) {
        ThreadLog::reportFailure(failure);
    }
}

void watch(Watcher* watcher) {
    onWatcherThread = true;
    for (;;) {
        watcher->busy = false;
        std::this_thread::sleep_for(watcher->expectedDestructors > 0 ? 20ms : 100ms);
        watcher->busy = true;
        if (watcher->pauses > 0)
            continue;
        if (watcher->expectedDestructors > 0)
            pollOrReport(Occasion::InPassing);
        else if (watcher->waitingThreads > 0)
            pollOrReport(Occasion::DuringWait);
    }
}

void startWatcher(Watcher* watcher) {
    // A lock that the thread held during a fork, the driver's or an allocator's, would stay locked in the
    // child for good. The child needs no handler, since it gets a new Watcher.
    [[maybe_unused]] static const int registered = pthread_atfork(pauseWatcher, resumeWatcher, nullptr);
    watcher->busy = true;
    if (!startOwnThread([watcher] { watch(watcher); }))
        watcher->busy = false; // Times then come after each wait.
}

/// The watcher must be out of the driver before that closes down.
void pollAtExit() {
    processState<Watcher>().exiting = true;
    pauseWatcher();
    pollOrReport(Occasion::AtExit);
}

} // namespace

bool startOwnThread(std::function<void()> work) {
    sigset_t all{}, previous{};
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    bool started = true;
    try {
        std::thread([work = std::move(work)] {
            pthread_setname_np(pthread_self(), "clscope");
            work();
        }).detach();
    } catch (const std::system_error&) {
        started = false;
    }
    pthread_sigmask(SIG_SETMASK, &previous, nullptr);
    return started;
}

void watchWith(Poll poll, bool first) {
    [[maybe_unused]] static const int registered = std::atexit(pollAtExit);
    static std::atomic<std::size_t> others = 0;
    polls.at(first ? 0 : ++others) = poll;
    ++pollCount;
}

void pollEvents(Occasion occasion) {
    if (pollCount == 0 || processState<Watcher>().stopped || ThreadLog::current().callbackDepth > 0)
        return;
    for (const std::atomic<Poll>& poll : polls)
        if (const Poll look = poll)
            look(occasion);
}

bool isProcessExiting() {
    return processState<Watcher>().exiting;
}

bool isOnOwnThread() {
    return onWatcherThread;
}

void stopWatching() {
    if (pollCount > 0) {
        pollAtExit();
        processState<Watcher>().stopped = true;
    }
}

HostWait::HostWait() {
    auto& watcher = processState<Watcher>();
    ++watcher.waitingThreads;
    if (settings.deviceTiming != session::DeviceTiming::Off)
        std::call_once(watcher.started, startWatcher, &watcher);
}

HostWait::~HostWait() {
    --processState<Watcher>().waitingThreads;
}

void expectDestructors(int change) {
    auto& watcher = processState<Watcher>();
    watcher.expectedDestructors += change;
    std::call_once(watcher.started, startWatcher, &watcher);
}

} // namespace clscope::capture
