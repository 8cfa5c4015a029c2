#pragma once

#include "core/data/array.h"

#include <span>

namespace clscope::data {

/// Watches a table's rows of numbers for signs that they were meant otherwise than they are read.
class TableDoubts {
public:
    /// What the reader has decided about the table.
    struct Reading {
        char separator = ',';
        std::vector<std::string> heading; ///< The row above, if it names each column.
        bool numberedHeadingSkipped = false;
        bool wholeNumbersWanted = false;
        /// A cell like 1.234, if no other shows that the point is a decimal mark.
        std::string unprovenPoint;
    };

    /// The row's cells, with any label.
    void addRow(std::span<const std::string> cells);
    /// For each other reading, which was taken and how to get the other.
    Notes notes(const Reading& reading) const;

private:
    bool firstRowMayBeHeader() const;

    std::uint64_t m_rows = 0;
    std::vector<std::string> m_firstRow;
    std::string m_startOfSecondRow;
    bool m_firstColumnCounts = true; ///< It goes 0, 1, 2 or 1, 2, 3.
    bool m_allArePairs = true;       ///< Each row has two cells that would also be one number.
    bool m_allEndInThreeDigits = true;
};

} // namespace clscope::data
