#pragma once

#include "core/session/shared_memory.h"

/// This process's link to the recorder.
namespace clscope::capture {

/// Maps the recorder's memory. False when the program is not being recorded.
bool connect();

extern session::SharedMemory* shared;
extern session::Settings settings;

/// The device of --as-device. It has no name and no limits without that option.
const api::OtherDevice& otherDevice();

/// A system call, for slow paths only.
bool recorderAlive();

/// A slot for the calling thread; null when all are in use.
session::ThreadSlot* claimSlot();

} // namespace clscope::capture
