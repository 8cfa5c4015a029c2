#pragma once

#include "core/capture/invocation.h"
#include "core/twin/plan.h"

namespace clscope::capture {

/// Writes a CheckedLaunch record, and a KernelFault record for each fault in the report.
void recordCheckedLaunch(Word command, const twin::Twin& twin, const twin::Plan& plan,
                         const twin::Report& report, std::span<const Word> sizes);

} // namespace clscope::capture
