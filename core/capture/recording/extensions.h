#pragma once

#include "core/capture/invocation.h"

namespace clscope::capture {

/// clGetExtensionFunctionAddress*. A driver's pointer would lead past the layer, so the program gets an entry
/// point in its place. For a function that is not in the call table, that only records that it was called.
void findExtension(Invocation& call);

} // namespace clscope::capture
