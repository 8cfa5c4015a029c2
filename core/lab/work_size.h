#pragma once

#include "core/lab/device_limits.h"
#include "core/lab/experiment/expression.h"
#include "core/lab/worker/protocol.h"

/// From the expressions of a launch to its work size. Every function throws Error.
namespace clscope::lab {

/// What expressions can name: the -D values, the step's scalar arguments, and then those of the other steps.
/// The program only gives names to arguments that are listed by index.
Scope scopeOf(const Experiment& experiment, const Step& step, const Program& program);

/// At most three; none for blank text or "auto".
std::vector<std::uint64_t> sizesOf(const std::string& text, const Scope& scope, std::uint64_t least);

double flopsOf(const std::string& text, const Scope& scope);

/// For sizes that are not meant for a particular device.
DeviceLimits unlimitedDevice();

/// The step's sizes, rounded up if it says so, and checked against the kernel and the device.
protocol::WorkSize workSizeOf(const Step& step, const Scope& scope, const std::string& options,
                              const KernelSignature& kernel, const DeviceLimits& device);

} // namespace clscope::lab
