#pragma once

#include "core/capture/invocation.h"

namespace clscope::capture {

/// The most that the layer may take for one purpose: a quarter of what the process's limits on memory leave.
/// The driver must not be the one to find out. Drivers allocate late, and PoCL then aborts the program.
Word spareMemory();

} // namespace clscope::capture
