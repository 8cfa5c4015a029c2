#pragma once

#include "core/base/units.h"

#include <algorithm>
#include <ranges>

namespace clscope::ui {

/// Splits the rows of a time-ordered range that lie in [from, to] into groups at most `width` long, and calls
/// `visit(first row, count)` for each. It costs a binary search a group, however many rows there are.
template <typename Rows, typename TimeOf, typename Visit>
void forEachTimeGroup(const Rows& rows, TimeOf timeOf, Nanoseconds from, Nanoseconds to, Nanoseconds width,
                      Visit visit) {
    width = std::max<Nanoseconds>(width, 1);
    auto row = std::ranges::lower_bound(rows, from, {}, timeOf);
    while (row != rows.end() && timeOf(*row) <= to) {
        const Nanoseconds groupEnd = (timeOf(*row) / width + 1) * width;
        const auto next = std::ranges::lower_bound(row + 1, rows.end(), groupEnd, {}, timeOf);
        visit(*row, static_cast<std::size_t>(next - row));
        row = next;
    }
}

} // namespace clscope::ui
