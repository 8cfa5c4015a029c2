#pragma once

#include "core/capture/invocation.h"

/// Looks for writes with no map to the host's view of a memory object: the memory behind CL_MEM_USE_HOST_PTR,
/// and a pointer that has been unmapped.
///
/// The view is hashed whenever no command and no mapping can change it, and compared at the object's next
/// command.
namespace clscope::capture {

/// After a call that creates memory.
void watchHostPointer(const Invocation& call);
/// For clSetKernelExecInfo, with which kernels reach memory that is not among their arguments.
void noteKernelSetting(Invocation& call);
void checkViewBeforeRelease(const Invocation& call);

/// Spans a command.
class ViewWatch {
public:
    explicit ViewWatch(Invocation& call);
    ViewWatch(const ViewWatch&) = delete;
    ViewWatch& operator=(const ViewWatch&) = delete;
    ~ViewWatch();

private:
    Invocation& m_call;
};

} // namespace clscope::capture
