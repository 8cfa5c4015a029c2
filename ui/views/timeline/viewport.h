#pragma once

#include "core/base/units.h"

#include <algorithm>
#include <cmath>

namespace clscope::ui::timeline {

/// The moments `from` to `to`, spread over `width` pixels that start at x = `left`.
struct Viewport {
    double from = 0;
    double to = 1;
    int left = 0;
    int width = 1;

    int right() const { return left + width; }
    double perPixel() const { return (to - from) / width; }
    Nanoseconds timeAt(double x) const { return std::llround(from + (x - left) * perPixel()); }
    Nanoseconds first() const { return timeAt(left); }
    Nanoseconds last() const { return timeAt(right()); }

    /// A moment far off screen gives an x that is off screen but still safe to paint with.
    double xOf(Nanoseconds time) const {
        constexpr double overhang = 4000;
        return left +
               std::clamp((static_cast<double>(time) - from) / perPixel(), -overhang, width + overhang);
    }
};

} // namespace clscope::ui::timeline
