#pragma once

#include <QList>
#include <QString>

namespace clscope::ui {

enum class Unit : std::uint8_t {
    Number,
    Count,
    Bytes,
    Duration, ///< Nanoseconds.
    TimeRatio ///< Of a time to an earlier one, for a logarithmic axis.
};

/// The smallest round distance between ticks that is at least `least`. For bytes, a power of two.
double tickStep(Unit unit, double least);

/// "same", "2× faster", "1.5× slower"
QString describeTimeRatio(double ratio);
/// Round factors on both sides of 1, at most about `room` of them.
QList<double> ratioTicks(double low, double high, double room);

/// With as many decimals as it takes to tell ticks `step` apart: "1.2345 s", "1.5 MiB", "20,000".
QString tickLabel(Unit unit, double value, double step);

} // namespace clscope::ui
