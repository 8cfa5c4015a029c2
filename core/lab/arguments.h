#pragma once

#include "core/lab/work_size.h"

/// From the text of a step to what a launch needs. Every function throws Error.
namespace clscope::lab {

const KernelSignature& kernelOf(const Program& program, const Step& step);

/// What the step gives for a parameter, under its name or its index; null when it gives nothing.
const std::string* argumentFor(const Step& step, const KernelSignature& kernel, std::size_t index);
/// Refuses a step that leaves out a parameter, or names one that the kernel does not have.
void checkArgumentNames(const Step& step, const KernelSignature& kernel);

/// The buffer that text like "random:1024" stands for, if it is such text.
std::optional<BufferSpec> inlineBuffer(const std::string& text, std::size_t seed);
/// Declares a buffer, named like the parameter, for each argument such as "zeros:1024" or "@in.npy".
void declareInlineBuffers(Experiment& experiment, const Program& program);

/// The struct that the parameter is or points to, with its fields if they are known. Nothing for another
/// type.
std::optional<data::StructType> structOf(const Parameter& parameter);

bool isNullPointer(const Parameter& parameter, std::string_view text);
/// The bytes of "{count = 3, scale = 1.5}", as the parameter's struct.
std::string structByField(const Parameter& parameter, std::string_view text);

struct ArgumentContext {
    const Scope& scope;
    std::vector<std::uint64_t> localSize;
    std::filesystem::path folder;
    data::Notes& notes;
};

/// A value, a sampler or local memory.
protocol::Argument plainArgument(const Parameter& parameter, std::string_view text,
                                 const ArgumentContext& context);

/// The text that plainArgument() reads as that sampler.
std::string describeSampler(bool normalized, std::uint32_t addressing, std::uint32_t filter);

} // namespace clscope::lab
