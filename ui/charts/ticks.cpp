#include "ui/charts/ticks.h"

#include "core/base/round_step.h"
#include "core/base/units.h"
#include "ui/state/text.h"

#include <cmath>
#include <span>

namespace clscope::ui {
namespace {

QString scaledLabel(double value, double step, double factor, std::span<const char* const> units) {
    std::size_t unit = 0;
    for (; std::abs(value) >= factor && unit + 1 < units.size(); ++unit) {
        value /= factor;
        step /= factor;
    }
    const int decimals = std::clamp(static_cast<int>(std::ceil(-std::log10(step) - 1e-9)), 0, 9);
    return QString::number(value, 'f', decimals) + ' ' + units[unit];
}

} // namespace

double tickStep(Unit unit, double least) {
    if (unit != Unit::Number)
        least = std::max(least, 1.0);
    if (unit == Unit::Bytes)
        return std::exp2(std::ceil(std::log2(least)));
    return roundStep(least);
}

QString describeTimeRatio(double ratio) {
    const double factor = std::max(ratio, 1 / ratio);
    if (factor < 1.005)
        return "same";
    return (factor < 100 ? QString::number(factor, 'g', 3) : qt(formatCount(std::llround(factor)))) +
           (ratio < 1 ? "× faster" : "× slower");
}

QList<double> ratioTicks(double low, double high, double room) {
    const double least = std::pow(high / low, 1 / room);
    std::vector<double> factors;
    if (std::max(high, 1 / low) < 2.5 && least <= 1.25)
        factors = least <= 1.1 ? std::vector{1.1, 1.25, 1.5, 2.0} : std::vector{1.25, 1.5, 2.0};
    else if (std::max(high, 1 / low) < 2.5)
        factors = {std::max(high, 1 / low) < 2 ? 1.5 : 2.0};
    else
        for (int power = 1, step = std::max(1, static_cast<int>(std::ceil(std::log2(least))));
             std::exp2(power * step) <= std::max(high, 1 / low); ++power)
            factors.push_back(std::exp2(power * step));
    QList<double> ticks{1};
    for (const double factor : factors) {
        ticks.prepend(1 / factor);
        ticks.append(factor);
    }
    return ticks;
}

QString tickLabel(Unit unit, double value, double step) {
    if (std::abs(value) < step * 1e-6)
        return "0";
    const QString sign = value < 0 ? "-" : "";
    const auto whole = static_cast<std::uint64_t>(std::llround(std::abs(value)));
    switch (unit) {
    case Unit::Count: return sign + qt(formatCount(whole));
    case Unit::Bytes: return sign + qt(formatBytes(whole));
    case Unit::Duration: return scaledLabel(value, step, 1000, std::array{"ns", "µs", "ms", "s"});
    case Unit::TimeRatio: return describeTimeRatio(value);
    case Unit::Number: break;
    }
    return QString::number(value, 'g', step >= 1e6 ? 6 : 8);
}

} // namespace clscope::ui
