#pragma once

#include "core/capture/invocation.h"

namespace clscope::capture {

/// Records a call's entry, makes the call, and records its return.
void trace(Invocation& call);

/// Passes a call on: to the driver, through the sanitizer when that is on.
void proceed(Invocation& call);

} // namespace clscope::capture
