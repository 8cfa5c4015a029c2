#pragma once

#include <chrono>
#include <mutex>

namespace clscope::capture {

/// A mutex that is held across an enqueue. The driver may run a callback in there, which may wait for a mutex
/// of the program's, whose owner may be launching too. So nobody waits for this one for good.
using LaunchMutex = std::recursive_timed_mutex;

constexpr const char* launchLockProblem = "another thread's launch did not return in time";

/// It owns nothing if the wait was given up.
inline std::unique_lock<LaunchMutex> lockForLaunch(LaunchMutex& mutex) {
    // A program's ThreadSanitizer does not see locks that are timed by the steady clock.
    return {mutex, std::chrono::system_clock::now() + std::chrono::seconds(10)};
}

} // namespace clscope::capture
