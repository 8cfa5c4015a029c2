#pragma once

#include "core/capture/tracking/tracked.h"

/// Holds back the program's last release of an object for a while, so that the driver does not give its
/// address to a new one, and a stale handle stays recognisable.
namespace clscope::capture {

void releaseOrQuarantine(Invocation& call);
void retainOrRevive(Invocation& call);

/// For a call that sets a destructor callback, which the program may count on.
void exemptFromQuarantine(Invocation& call);
void noteDestruction(const TrackedPointer& object);

/// Passes on the releases of whatever would show in the object's count, or keep it from being rebuilt or
/// deleted.
void evictAround(const Tracked& object);

} // namespace clscope::capture
