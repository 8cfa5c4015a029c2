#pragma once

#include "core/api/opencl.h"
#include "core/twin/signature.h"

#include <span>

/// Which bits of a buffer count when a twin's results are compared with its kernel's.
namespace clscope::capture {

struct WordMask {
    cl_uint bits = 0;
    cl_uint greatestNumber = ~0U; ///< The greatest magnitude that is no NaN, in a floating value's high word.
};

/// They repeat along the buffer. Of a type that is not known in full, every bit counts.
std::vector<WordMask> masksOf(const twin::Type& type);

/// Whether the two are equal, but for floating values that differ by no more than a few roundings would
/// explain. A compiler is free to fuse a product with a sum in one kernel and not in the other.
bool differOnlyByRounding(std::string_view one, std::string_view other, std::span<const WordMask> masks);

} // namespace clscope::capture
