#pragma once

#include "core/capture/invocation.h"
#include "core/session/kernel_notes.h"

/// The records of this stage that hold source lines, which are cut to a length that a report can show.
namespace clscope::capture {

void recordFault(Word command, Word step, twin::Fault fault);
void recordCountedLaunch(Word command, twin::Profile profile);

} // namespace clscope::capture
