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

QString tickLabel(Unit unit, double value, double step) {
    if (std::abs(value) < step * 1e-6)
        return "0";
    const QString sign = value < 0 ? "-" : "";
    const auto whole = static_cast<std::uint64_t>(std::llround(std::abs(value)));
    switch (unit) {
    case Unit::Count: return sign + qt(formatCount(whole));
    case Unit::Bytes: return sign + qt(formatBytes(whole));
    case Unit::Duration: return scaledLabel(value, step, 1000, std::array{"ns", "µs", "ms", "s"});
    case Unit::Number: break;
    }
    return QString::number(value, 'g', step >= 1e6 ? 6 : 8);
}

} // namespace clscope::ui
