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
    std::atomic<bool> polling = false;
    std::atomic<bool> exiting = false;
    std::atomic<bool> stopped = false;
};

void pollOrReport(Occasion occasion) noexcept {
    try {
        pollEvents(occasion);
    } catch (const std::exception& failure) {
        ThreadLog::reportFailure(failure);
    }
}

void watch(Watcher* watcher) {
    pthread_setname_np(pthread_self(), "clscope");
    for (;;) {
        std::this_thread::sleep_for(watcher->expectedDestructors > 0 ? 20ms : 100ms);
        watcher->polling = true;
        if (!watcher->exiting && watcher->expectedDestructors > 0)
            pollOrReport(Occasion::InPassing);
        else if (!watcher->exiting && watcher->waitingThreads > 0)
            pollOrReport(Occasion::DuringWait);
        watcher->polling = false;
    }
}

void startWatcher(Watcher* watcher) {
    sigset_t all{}, previous{};
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous); // The program's signals are not for this thread.
    try {
        std::thread(watch, watcher).detach();
    } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): times then come after each wait.
    }
    pthread_sigmask(SIG_SETMASK, &previous, nullptr);
}

/// The watcher must be out of the driver before that closes down. But it may be in a callback of the
/// program's that waits for this very thread, so the wait for it has an end.
void pollAtExit() {
    auto& watcher = processState<Watcher>();
    watcher.exiting = true;
    for (int tries = 0; watcher.polling && tries < 1000; ++tries)
        std::this_thread::sleep_for(1ms);
    pollOrReport(Occasion::AtExit);
}

} // namespace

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
