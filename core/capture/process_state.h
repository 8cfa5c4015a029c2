#pragma once

#include <pthread.h>

namespace clscope::capture {

/// The process's one State. It is never destroyed, because the program's global destructors still make calls.
/// A forked child gets a new one: the parent's may be locked, and its handles mean nothing without the
/// driver's threads.
template <typename State>
State& processState() {
    static State* state = [] {
        pthread_atfork(nullptr, nullptr, [] { state = new State; });
        return new State;
    }();
    return *state;
}

} // namespace clscope::capture
