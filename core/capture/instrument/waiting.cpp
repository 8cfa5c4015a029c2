#include "core/capture/instrument/waiting.h"

#include "core/capture/command_list.h"
#include "core/capture/process_state.h"
#include "core/capture/thread_log.h"

namespace clscope::capture {
namespace {

struct UserEvents {
    std::atomic<std::int64_t> unset = 0;
};

constexpr Nanoseconds millisecond = 1'000'000;

} // namespace

void countUserEvents(Invocation& call) {
    call.proceed();
    if (call.succeeded())
        processState<UserEvents>().unset += call.function == Function::clCreateUserEvent ? 1 : -1;
}

bool awaitTurn(SideCommands& side, cl_mem scratch) {
    // A marker would not do: with no wait list, it waits for all that is on an out-of-order queue.
    return ThreadLog::current().callbackDepth == 0 && scratch && side.fill({scratch, 0}, 16, 0) &&
           side.ends((processState<UserEvents>().unset > 0 ? 20 : 10'000) * millisecond) &&
           stateOf(side.latest().get()) == CL_COMPLETE;
}

/// Only another thread's command, on the same queue, can have come between.
bool awaitSideCommands(SideCommands& side) {
    for (int seconds = 1; !side.ends(1000 * millisecond); ++seconds)
        if (processState<UserEvents>().unset > 0 && seconds >= 10)
            return false;
    return stateOf(side.latest().get()) == CL_COMPLETE;
}

} // namespace clscope::capture
