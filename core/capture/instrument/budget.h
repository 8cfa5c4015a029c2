#pragma once

#include "core/capture/invocation.h"

/// The time that a process may spend on fetching and judging logs under `--check-groups sample`. It starts
/// with a second, so that a short run is inspected whole, and earns a twentieth of the time that passes.
/// A skipped part of the run leaves that second alone.
namespace clscope::capture {

/// How many events it can pay for now.
Word affordableEvents();
/// The same, from what it has earned alone. A sample of a launch that is too large must not use up the
/// second.
Word earnedEvents();

/// Pays for a log in advance, and gives what that took.
Nanoseconds payForEvents(Word events, bool isSample);
/// Puts the judges' real time in the place of the estimate.
void settleBudget(Nanoseconds paid, Word fetchedEvents, Nanoseconds judging, bool isSample);

} // namespace clscope::capture
