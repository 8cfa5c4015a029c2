#pragma once

#include <cmath>
#include <initializer_list>

namespace clscope {

/// The smallest of 1, 2 or 5 times a power of ten that is at least `least`: the distance between an axis's
/// ticks.
inline double roundStep(double least) {
    const double decade = std::pow(10, std::floor(std::log10(least)));
    for (const double multiple : {1, 2, 5})
        if (multiple * decade >= least)
            return multiple * decade;
    return 10 * decade;
}

} // namespace clscope
