#pragma once

#include "core/capture/invocation.h"

namespace clscope::capture {

/// The entry point for clSetKernelArg, the cheapest and most frequent call. Where no other stage wants it, an
/// int or a float for the kernel that was set last is recorded on the spot. All else goes to `entryPoint`.
Word withShortcutForPlainValues(Word entryPoint);

} // namespace clscope::capture
