#pragma once

#include <cstdint>

namespace clscope::twin {

/// Which groups are inspected for races, divergence and unwritten memory.
enum class Groups : std::uint8_t { None, Sample, All };

} // namespace clscope::twin
