#pragma once

#include "core/capture/sanitizer/inspection.h"

/// --capture-launch
namespace clscope::capture::sanitizer {

/// Counts a launch of this kernel, and says whether it is the one to keep.
bool isLaunchToCapture(std::string_view kernelName);

/// Records the files that the kernel's source includes, and its memory before and after the launch.
void planLaunchCapture(Inspection& inspection, const Invocation& launch,
                       const std::vector<KernelArgument>& arguments);

} // namespace clscope::capture::sanitizer
