#pragma once

#include "core/base/units.h"

#include <algorithm>
#include <vector>

namespace clscope {

/// The time below which this share of them lie. It is the nearest in rank, and so one that was measured; of
/// two that are equally near, the lower. Zero for no times. It reorders them.
inline Nanoseconds quantileOf(std::vector<Nanoseconds>& times, double share) {
    if (times.empty())
        return 0;
    const auto rank =
        times.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(times.size() - 1) + 0.499);
    std::nth_element(times.begin(), rank, times.end());
    return *rank;
}

} // namespace clscope
