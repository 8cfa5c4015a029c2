#pragma once

#include "core/capture/sanitizer/registry.h"

/// Commands in flight: they keep their objects valid, and carry the checks around them.
namespace clscope::capture::sanitizer {

/// Makes an enqueue call, and tracks the event that it gives the program.
void enqueue(Invocation& call, bool checks);

/// Concludes the commands that have ended. With `patient`, it waits for the layer's own that follow them.
void pollFlights(bool patient);
/// The host may be about to change memory that a check has yet to read.
void spoilComparisonsOfHostMemory();

} // namespace clscope::capture::sanitizer
