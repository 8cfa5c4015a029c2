#pragma once

#include "core/capture/invocation.h"
#include "core/twin/faults.h"
#include "core/twin/profile.h"

/// The records of this stage. `step` is a launch's place in its command buffer, or zero.
namespace clscope::capture {

struct CheckedLaunchRecord {
    Word limits = 0; ///< The session::CheckLimit bits.
    // Each has a bit for each of the first 64 arguments.
    Word mayRead = 0;
    Word mayWrite = 0;
    Word didRead = 0;
    Word didWrite = 0;
    Word inspectedItems = 0;
};

void recordCheckedLaunch(Word command, Word step, const CheckedLaunchRecord& launch);
void recordFault(Word command, Word step, twin::Fault fault);
void recordCountedLaunch(Word command, twin::Profile profile);

} // namespace clscope::capture
