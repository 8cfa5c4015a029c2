#pragma once

#include "core/capture/invocation.h"

/// Checks that host memory stays as it was until the program can know that its command is over: the source of
/// a non-blocking write, and the memory behind CL_MEM_USE_HOST_PTR that a launch reads.
namespace clscope::capture {

/// Spans a command, or a call from which the program may learn that commands have ended.
class HostMemoryWatch {
public:
    explicit HostMemoryWatch(Invocation& call);
    HostMemoryWatch(const HostMemoryWatch&) = delete;
    HostMemoryWatch& operator=(const HostMemoryWatch&) = delete;
    ~HostMemoryWatch();

private:
    void watchTransfer();

    Invocation& m_call;
    Word m_check = 0; ///< Numbers the calls that may reveal an end.
};

/// A callback tells the program that commands have ended, and it may do what it likes with their sources.
void forgetWritesKnownIn(const Invocation& callback);

} // namespace clscope::capture
