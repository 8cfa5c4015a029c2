#pragma once

#include "core/twin/counters.h"
#include "core/twin/profile.h"

#include <span>

namespace clscope::twin {

/// How many warps of a launch to sample, so that their notes stay within a few MiB.
std::uint32_t warpsToSample(const Counters& counters, std::uint64_t items);
std::uint64_t stateBytesFor(const Counters& counters, std::uint32_t warps);

struct ArgumentMemory {
    std::uint64_t bytes = 0;      ///< Zero unless it is a buffer or an image.
    std::uint64_t pixelBytes = 0; ///< Of an image.
};

/// Works out a launch's profile, without the peaks, from the state that its counting twin has left.
Profile profileOf(const Counters& counters, std::string_view state,
                  std::span<const ArgumentMemory> arguments);

} // namespace clscope::twin
