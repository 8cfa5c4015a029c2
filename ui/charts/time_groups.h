#pragma once

#include "core/model/statistics.h"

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

/// Calls `visit(span, first row, count)` for each row that reaches into [from, to], or for each run of rows
/// that are shorter than `grain`. The rows' spans are in order, and do not overlap.
template <typename Row, typename SpanOf, typename Visit>
void forEachBox(std::span<const Row> rows, SpanOf spanOf, Nanoseconds from, Nanoseconds to, Nanoseconds grain,
                Visit visit) {
    const auto endOf = [&](const Row& row) { return spanOf(row).to; };
    const auto isTiny = [&](const Row& row) { return endOf(row) < spanOf(row).from + grain; };
    auto row = std::ranges::lower_bound(rows, from, {}, endOf);
    while (row != rows.end() && spanOf(*row).from <= to) {
        auto next = isTiny(*row) ? row : row + 1;
        while (isTiny(*row) && next != rows.end() && isTiny(*next) && spanOf(*next).from <= to &&
               (next == row || spanOf(*next).from - endOf(next[-1]) < grain))
            next = std::ranges::lower_bound(next, rows.end(), spanOf(*next).from + grain, {}, endOf);
        visit(model::TimeRange{spanOf(*row).from, endOf(next[-1])}, *row,
              static_cast<std::size_t>(next - row));
        row = next;
    }
}

} // namespace clscope::ui
