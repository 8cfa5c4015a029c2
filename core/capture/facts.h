#pragma once

#include "core/capture/invocation.h"

/// What the layer asks the driver about new objects, so that a session explains itself on any machine.
namespace clscope::capture {

/// For what a creating or building call has just made.
void recordFacts(const Invocation& call);
void recordBuildFacts(cl_program program);
void recordUntracedExtension(std::string_view name);

} // namespace clscope::capture
