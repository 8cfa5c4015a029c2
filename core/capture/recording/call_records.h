#pragma once

#include "core/capture/invocation.h"
#include "core/capture/thread_log.h"

/// The words of a call's Enter and Return records, as the call table describes its parameters.
namespace clscope::capture {

/// Also gives a command its token.
void putEntry(ThreadLog& log, Invocation& call);
void putReturn(ThreadLog& log, const Invocation& call, bool timed);

} // namespace clscope::capture
