#pragma once

#include <QString>

namespace clscope::ui {

enum class Unit : std::uint8_t {
    Number,
    Count,
    Bytes,
    Duration ///< Nanoseconds.
};

/// The smallest round distance between ticks that is at least `least`. For bytes, a power of two.
double tickStep(Unit unit, double least);

/// With as many decimals as it takes to tell ticks `step` apart: "1.2345 s", "1.5 MiB", "20,000".
QString tickLabel(Unit unit, double value, double step);

} // namespace clscope::ui
