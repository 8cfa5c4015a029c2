#pragma once

#include "core/capture/shared_memory.h"

/// This process's link to the recorder.
namespace clscope::capture {

/// Maps the recorder's memory. False when the program is not being recorded.
bool connect();

extern SharedMemory* shared;
extern Settings settings;

/// A system call, for slow paths only.
bool recorderAlive();

/// A slot for the calling thread; null when all are in use.
Slot* claimSlot();

} // namespace clscope::capture
