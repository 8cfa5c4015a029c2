#pragma once

#include "core/capture/invocation.h"

namespace clscope::capture {

/// The entry point for clSetKernelArg, the cheapest and most frequent call. Where no other stage wants it, a
/// handle or a scalar of 4 or 8 bytes is recorded on the spot. All else goes to `entryPoint`.
Word withShortcutForPlainValues(Word entryPoint);

} // namespace clscope::capture
