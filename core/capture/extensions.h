#pragma once

#include "core/capture/invocation.h"

namespace clscope::capture {

/// clGetExtensionFunctionAddress*. A driver's pointer would lead past the layer, so for the extensions in the
/// call table the program gets a wrapper. Others are noted, since they can make and use objects unseen.
void findExtension(Invocation& call);

} // namespace clscope::capture
