#include "core/data/table_doubts.h"

#include "core/base/words.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace clscope::data {
namespace {

/// Like "about 1.5" or "#DIV/0!", and unlike "mass" or "x1".
bool mayBeSpoiltValue(const std::string& cell) {
    const auto isLetter = [](unsigned char letter) { return std::isalpha(letter) != 0 || letter == '_'; };
    const std::size_t digit = cell.find_first_of("0123456789");
    return cell.starts_with('#') || std::ranges::none_of(cell, isLetter) ||
           (digit != std::string::npos && (digit == 0 || !isLetter(cell[digit - 1])));
}

/// Like "-1" and "5", "1" and "234.5", "1.234" and "5", or "1" and "5e-3".
bool mayBeOneNumber(std::string_view before, std::string_view after) {
    before.remove_prefix(before.starts_with('-') ? 1 : 0);
    const std::size_t point = before.find('.');
    const std::string_view digits = after.substr(0, after.find_first_of(".eE"));
    if (!parseCount(before.substr(0, point)) || !parseCount(digits))
        return false;
    if (after.find('.') != std::string_view::npos)
        return point == std::string_view::npos && before.size() <= 3 && digits.size() == 3;
    return point == std::string_view::npos || (point <= 3 && before.size() == point + 4 && before[0] != '0');
}

} // namespace

void TableDoubts::addRow(std::span<const std::string> cells) {
    if (m_rows == 0)
        m_firstRow.assign(cells.begin(), cells.end());
    if (m_rows == 1)
        m_startOfSecondRow = cells[0];
    const std::uint64_t start = m_firstRow[0] == "1" ? 1 : 0;
    m_firstColumnCounts = m_firstColumnCounts && parseCount(cells[0]) == start + m_rows;
    m_allArePairs = m_allArePairs && cells.size() == 2 && mayBeOneNumber(cells[0], cells[1]);
    m_allEndInThreeDigits =
        m_allEndInThreeDigits && std::min(cells.back().find('.'), cells.back().size()) == 3;
    ++m_rows;
}

/// It counts up, as a data frame's default names and years do, and the next row does not count on from it.
bool TableDoubts::firstRowMayBeHeader() const {
    const std::optional<std::uint64_t> start = parseCount(m_firstRow[0]);
    if (m_rows < 2 || !start || (m_firstRow.size() == 1 && start != 0))
        return false;
    for (std::size_t column = 1; column < m_firstRow.size(); ++column)
        if (parseCount(m_firstRow[column]) != *start + column)
            return false;
    return parseCount(m_startOfSecondRow) != *start + m_firstRow.size();
}

Notes TableDoubts::notes(const Reading& reading) const {
    Notes notes;
    const std::string firstRow = excerpt(joined(m_firstRow, {&reading.separator, 1}));
    if (reading.heading.empty() && firstRowMayBeHeader())
        notes.push_back(fmt::format(
            "its first row, {}, was read as values; if it is a header, put # in front of it", firstRow));
    if (!reading.heading.empty() && !reading.heading[0].empty() &&
        std::ranges::all_of(reading.heading, mayBeSpoiltValue))
        notes.push_back(fmt::format("{} was skipped as a header; if it is the first {}",
                                    excerpt(joined(reading.heading, {&reading.separator, 1})),
                                    reading.heading.size() == 1
                                        ? "value, write it as a plain number"
                                        : "row of values, write them as plain numbers"));
    if (reading.numberedHeadingSkipped && !m_firstColumnCounts)
        notes.emplace_back("its first row was read as a numbered header, and its first column as row labels; "
                           "if they are values, write nan in the empty corner");
    if (reading.heading.empty() && m_firstColumnCounts && m_firstRow.size() > 1 && m_rows > 2)
        notes.emplace_back(
            "its first column counts the rows, and was read as values; if it holds row labels, "
            "add a header that is empty above it");
    const bool mayBeThousands =
        m_allEndInThreeDigits && (reading.separator == ',' || reading.separator == ' ');
    const bool mayBeDecimals = reading.separator == ',' && !reading.wholeNumbersWanted;
    if (reading.heading.empty() && m_allArePairs && (mayBeThousands || mayBeDecimals))
        notes.push_back(fmt::format(
            "{} was read as two values, and the table as two columns; if {}", firstRow,
            !mayBeThousands ? "those are decimal commas, add the line sep=; at its top"
            : mayBeDecimals
                ? "it is one number, save the table with decimal points and no thousands separators"
                : "it is one number, save the table without thousands separators"));
    if (!reading.unprovenPoint.empty() && (reading.separator != ',' || m_firstRow.size() == 1))
        notes.push_back(fmt::format("the point in {} was read as a decimal point; if it separates thousands, "
                                    "save the table without such separators",
                                    excerpt(reading.unprovenPoint)));
    return notes;
}

} // namespace clscope::data
