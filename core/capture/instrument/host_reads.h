#pragma once

#include "core/capture/invocation.h"

namespace clscope::capture {

/// If the call reads a buffer or maps it for reading, and checked launches may have left a part unwritten,
/// passes it on with a look at the buffer's map. False if it is yet to be passed on.
bool proceedWithLookAtMap(Invocation& call);

} // namespace clscope::capture
