#pragma once

#include "core/lab/device_limits.h"
#include "core/lab/experiment/experiment.h"
#include "core/lab/worker/protocol.h"

/// From the text of a step to what a launch needs. Every function throws Error.
namespace clscope::lab {

const KernelSignature& kernelOf(const Program& program, const Step& step);

/// What the step gives for a parameter, under its name or its index; null when it gives nothing.
const std::string* argumentFor(const Step& step, const KernelSignature& kernel, std::size_t index);
/// Refuses a step that leaves out a parameter, or names one that the kernel does not have.
void checkArgumentNames(const Step& step, const KernelSignature& kernel);

/// Declares a buffer, named like the parameter, for each argument such as "zeros:1024" or "@in.npy".
void declareInlineBuffers(Experiment& experiment, const Program& program);

/// The step's sizes, checked against the kernel and the device. A size may be the name of a -D option.
protocol::WorkSize workSizeOf(const Step& step, const std::string& options, const KernelSignature& kernel,
                              const DeviceLimits& device);

/// A value, a sampler or local memory.
protocol::Argument plainArgument(const Parameter& parameter, std::string_view text,
                                 const protocol::WorkSize& size, const std::filesystem::path& folder);

/// The text that plainArgument() reads as that sampler.
std::string describeSampler(bool normalized, std::uint32_t addressing, std::uint32_t filter);

} // namespace clscope::lab
