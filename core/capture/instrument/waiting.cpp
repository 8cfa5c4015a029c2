#include "core/capture/instrument/waiting.h"

#include "core/capture/command_list.h"
#include "core/capture/thread_log.h"
#include "core/capture/tracking/trailing_commands.h"

namespace clscope::capture {
namespace {

constexpr Nanoseconds millisecond = 1'000'000;

} // namespace

bool awaitTurn(SideCommands& side, cl_mem scratch) {
    // A marker would not do: with no wait list, it waits for all that is on an out-of-order queue.
    return ThreadLog::current().callbackDepth == 0 && scratch && side.fill({scratch, 0}, 16, 0) &&
           side.ends((programCanHoldCommandsUp() ? 20 : 10'000) * millisecond) &&
           stateOf(side.latest().get()) == CL_COMPLETE;
}

/// Only another thread's command, on the same queue, can have come between.
bool awaitSideCommands(SideCommands& side) {
    for (int seconds = 1; !side.ends(1000 * millisecond); ++seconds)
        if (programCanHoldCommandsUp() && seconds >= 10)
            return false;
    return stateOf(side.latest().get()) == CL_COMPLETE;
}

} // namespace clscope::capture
