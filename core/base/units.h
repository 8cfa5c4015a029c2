#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace clscope {

/// A duration, or a moment counted from the start of a session.
using Nanoseconds = std::int64_t;

std::string formatBytes(std::uint64_t bytes);       ///< "512 B", "4 MiB", "1.5 GiB"
std::string formatDuration(Nanoseconds duration);   ///< "85 ns", "1.25 ms", "12.0 s"
std::string formatCount(std::uint64_t count);       ///< "20,002"
std::string formatBandwidth(double bytesPerSecond); ///< "12.3 GB/s", "850.0 MB/s"

/// "1 event", "20,002 events", "2 launches"
std::string counted(std::uint64_t count, std::string_view noun);

/// Reads "4096", "512M", "1.5 GiB" or "2gb"; every unit is a power of 1,024. Throws Error.
std::uint64_t parseBytes(std::string_view text);

} // namespace clscope
