#pragma once

#include "core/capture/invocation.h"

#include <functional>

namespace clscope::capture {

using IncludeVisitor = std::function<void(std::string_view name, std::string_view text)>;

/// Visits once each file that a kernel's source includes, directly or not.
void visitIncludes(cl_kernel kernel, cl_device_id device, const IncludeVisitor& visit);

} // namespace clscope::capture
