#pragma once

#include "core/capture/invocation.h"

namespace clscope::capture {

/// Passes on a call that takes a callback, with the layer between the driver and that callback. A callback
/// then goes through the stages like a call, with the program's function as its target.
void proceedWithCallback(Invocation& call);

} // namespace clscope::capture
