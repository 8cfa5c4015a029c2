#pragma once

#include "core/model/series.h"

namespace clscope::ui {

/// The extremes of a series from `time` until the next level's.
struct Level {
    Nanoseconds time = 0;
    std::int64_t low = 0;
    std::int64_t high = 0;
};

/// A series between two moments in at most about twice `columns` levels, so that drawing it costs pixels and
/// not steps. No spike is lost, and where the steps are few they are given exactly.
std::vector<Level> outlineOf(const model::Series& series, Nanoseconds from, Nanoseconds to, int columns);

} // namespace clscope::ui
