#pragma once

#include "core/twin/counters.h"
#include "core/twin/log.h"
#include "core/twin/profile.h"

#include <span>

namespace clscope::twin {

/// It samples so many of a launch's warps that the log stays within a few MiB.
Setup planCountingLog(const Counters& counters, std::uint64_t items);
std::uint64_t bytesOfSums(const Counters& counters);
bool metFaults(std::string_view sums);

struct ArgumentMemory {
    std::uint64_t bytes = 0;      ///< Zero unless it is a buffer or an image.
    std::uint64_t pixelBytes = 0; ///< Of an image.
};

/// Works out a launch's profile, without the peaks, from what its counting twin has left.
Profile profileOf(const Counters& counters, std::string_view sums, const Log& log,
                  std::span<const ArgumentMemory> arguments);
/// Its place in Profile::lines.
std::optional<std::uint32_t> findLine(const Profile& profile, const Line& line);

} // namespace clscope::twin
