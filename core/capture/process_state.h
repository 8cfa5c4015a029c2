#pragma once

#include <pthread.h>

namespace clscope::capture {

/// The process's one State. It is never destroyed, because the program's global destructors still make calls.
/// A forked child gets a new one: the parent's may be locked, and its handles mean nothing without the
/// driver's threads. It points to the parent's, so that a leak checker does not count that as lost.
template <typename State>
State& processState() {
    struct Generation {
        const Generation* parents = nullptr;
        State state{};
    };
    static Generation* latest = [] {
        pthread_atfork(nullptr, nullptr, [] { latest = new Generation{latest}; });
        return new Generation;
    }();
    return latest->state;
}

} // namespace clscope::capture
