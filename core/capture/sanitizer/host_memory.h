#pragma once

#include "core/capture/sanitizer/inspection.h"

/// Checks that the source of a non-blocking write stays as it was until the program can know that it is over.
namespace clscope::capture::sanitizer {

/// For a command that has been accepted.
void watchHostMemory(const Invocation& command, const SharedEvent& event);

/// Before a call from which the program may learn that commands have ended.
void checkHostMemory();
/// After such a call, and in callbacks: the program may do what it likes with the sources of writes that are
/// over.
void forgetFinishedWrites();

} // namespace clscope::capture::sanitizer
