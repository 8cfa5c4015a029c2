#pragma once

#include "core/capture/invocation.h"

namespace clscope::capture {

/// Records a call's entry, makes the call, and records its return.
void trace(Invocation& call);

/// The entry point of the cheapest and most frequent call. An int or a float for the kernel that was set last
/// is recorded right here, as trace() would record it; anything else goes on to trace().
cl_int traceSetKernelArg(cl_kernel kernel, cl_uint index, std::size_t size, const void* value);

/// Passes a call on: to the driver, through the sanitizer when that is on.
void proceed(Invocation& call);

} // namespace clscope::capture
