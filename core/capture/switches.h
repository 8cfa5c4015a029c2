#pragma once

#include <atomic>
#include <cstdint>

/// What the lab's worker switches off and on between launches, so that it can time them. It gets the
/// functions that set these from clGetExtensionFunctionAddressForPlatform.
namespace clscope::capture {

/// The values are those that clscopeSetChecks takes.
enum class Checks : std::uint8_t { None, AroundBuffers, InsideKernels };
inline std::atomic<Checks> checksInForce = Checks::InsideKernels;

/// Which launches --profile-kernels counts. clscopeSetCounting chooses all or none.
enum class Counting : std::uint8_t { Some, All, None };
inline std::atomic<Counting> countingInForce = Counting::Some;

} // namespace clscope::capture
