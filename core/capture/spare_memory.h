#pragma once

#include "core/capture/invocation.h"

namespace clscope::capture {

/// How much more the layer may take. In all it keeps to a quarter of what the process's limits on memory
/// leave beside the program's own. The driver must not be the one to find out: drivers allocate late, and
/// PoCL then aborts the program.
Word spareMemory();
/// For what the layer holds for longer than a call. The bytes are negative when it lets go.
void countOwnMemory(std::int64_t bytes);

} // namespace clscope::capture
