#pragma once

#include "core/capture/invocation.h"
#include "core/twin/plan.h"
#include "core/twin/profile.h"

namespace clscope::capture {

/// Writes a CheckedLaunch record, and a KernelFault record for each fault in the report.
void recordCheckedLaunch(Word command, const twin::Twin& twin, const twin::Plan& plan,
                         const twin::Report& report, std::span<const Word> sizes);
void recordCountedLaunch(Word command, twin::Profile profile);

} // namespace clscope::capture
