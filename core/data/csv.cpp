#include "core/base/error.h"
#include "core/base/units.h"
#include "core/base/words.h"
#include "core/data/formats.h"
#include "core/data/table_doubts.h"

#include <csv.h>
#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <limits>
#include <utility>

// A table is read twice, row by row: once to learn how its numbers are spelled, and once for their values.
namespace clscope::data {
namespace {

using Cells = std::vector<std::string>;

bool hasDigit(std::string_view text) {
    return text.find_first_of("0123456789") != std::string_view::npos;
}

std::string_view takeLine(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
    return line;
}

/// Titles and headers may hold any punctuation, so only the first rows of numbers count. If every row has
/// words, as rows with labels do, the last row decides.
char separatorOf(std::string_view text) {
    std::string seen;
    const auto notePunctuation = [&](std::string_view line) {
        bool quoted = false;
        for (const char letter : line)
            if (quoted ^= letter == '"'; !quoted && seen.find(letter) == std::string::npos)
                seen += letter;
    };
    std::string_view lastRow;
    // In a row with one value and empty cells, trimming removes the tabs that show the separator.
    bool outerTab = false;
    for (int rows = 0; !text.empty() && rows < 20;) {
        const std::string_view whole = takeLine(text);
        const std::string_view line = trimmed(whole);
        outerTab |= hasDigit(line) && whole.find('\t') != std::string_view::npos;
        if (line.starts_with("sep=") && line.size() == 5)
            return line[4];
        if (!hasDigit(line) || line.starts_with('#'))
            continue;
        lastRow = line;
        if (line.find_first_of("#cdghjkmopqvwyzCDGHJKMOPQVWYZ") != std::string_view::npos)
            continue;
        ++rows;
        notePunctuation(line);
    }
    if (seen.empty())
        notePunctuation(lastRow);
    for (const char separator : {'\t', ';', '|', ',', ' '})
        if (seen.find(separator) != std::string::npos)
            return separator;
    return outerTab ? '\t' : ',';
}

/// The number of cells up to the last that holds something.
std::size_t filledWidth(const Cells& cells) {
    return cells.rend() - std::ranges::find_if_not(cells.rbegin(), cells.rend(), &std::string::empty);
}

/// How spreadsheets, R and databases write a value that is missing.
bool isMissing(const std::string& cell) {
    const std::string word = cell.size() <= 4 ? lowercase(cell) : "long";
    return word.empty() || word == "na" || word == "n/a" || word == "#n/a" || word == "null";
}

/// Gives every row that is not a blank line or a # comment.
void forEachRow(std::string_view text, char separator,
                const std::function<void(std::size_t, Cells&)>& visit) {
    struct Parser : csv_parser {
        Parser() : csv_parser() { csv_init(this, 0); }
        ~Parser() { csv_free(this); }
    } parser;
    csv_set_delim(&parser, separator);
    const auto addCell = [](void* cell, std::size_t size, void* cells) {
        static_cast<Cells*>(cells)->emplace_back(trimmed({static_cast<char*>(cell), size}));
    };
    Cells cells;
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::string_view line = takeLine(text);
        if (trimmed(line).starts_with('#') && !line.starts_with("#N/A") &&
            line.find('!') == std::string_view::npos)
            continue;
        cells.clear();
        csv_parse(&parser, line.data(), line.size(), addCell, nullptr, &cells);
        csv_fini(&parser, addCell, nullptr, &cells);
        if (separator == ' ')
            std::erase(cells, "");
        if (trimmed(line) == R"("")") // pandas writes a missing value of a single column so.
            cells = {"NA"};
        try {
            if (!cells.empty() && !trimmed(line).empty())
                visit(number, cells);
        } catch (const Error& error) {
            throw Error(fmt::format("line {}: {}", number, error.what()));
        }
    }
}

/// Whether every `mark` stands where a thousands separator would: "1,234,567".
bool groupsThousands(std::string_view cell, std::string_view mark) {
    cell = cell.substr(std::min(cell.size(), cell.find_first_not_of("+-")));
    const std::size_t first = cell.find(mark);
    if (first < 1 || first > 3 || cell[0] == '0' || !parseCount(cell.substr(0, first)))
        return false;
    for (cell.remove_prefix(first); cell.starts_with(mark); cell.remove_prefix(mark.size() + 3))
        if (cell.size() < mark.size() + 3 || !parseCount(cell.substr(mark.size(), 3)))
            return false;
    return cell.empty() || ((cell[0] == '.' || cell[0] == ',') && cell.find(mark) == std::string_view::npos);
}

/// The cell as C spells numbers, given the table's decimal mark.
std::string plainNumber(std::string cell, char decimalMark) {
    if (decimalMark == '.' && cell.find_first_not_of("0123456789.eE+-") == std::string::npos)
        return cell;
    for (const std::string_view mark : {decimalMark == '.' ? "," : ".", " ", "'", "\u00a0", "\u202f"})
        if (groupsThousands(cell, mark))
            for (std::size_t at = cell.find(mark); at != std::string::npos; at = cell.find(mark))
                cell.erase(at, mark.size());
    std::ranges::replace(cell, decimalMark, '.');
    return cell;
}

bool looksNumeric(const std::string& cell) {
    return parseNumber(plainNumber(cell, '.')) || parseNumber(plainNumber(cell, ','));
}

/// What the first reading learns.
class TableSurvey {
public:
    explicit TableSurvey(char separator) : m_separator(separator) {}

    void addRow(std::size_t line, const Cells& cells) {
        const std::size_t filled = filledWidth(cells);
        if (filled == 0) {
            m_emptyRowsSinceData += rows > 0 ? 1 : 0;
            return;
        }
        if (firstLine != 0 && !m_hasNumber && isHeading(cells)) // Those rows were the gap below a title.
            *this = TableSurvey(m_separator);
        if (firstLine == 0 && isHeading(cells)) {
            m_heading = cells;
            // A row of units may follow the names, so this is remembered beyond the next heading.
            if (cells[0].empty() && std::ranges::count(cells, "") == 1)
                m_labelledWidth = cells.size();
            return;
        }
        if (firstLine == 0)
            beginData(line, cells);
        emptyRowsBetweenData += std::exchange(m_emptyRowsSinceData, 0);
        if (filled > columns && filled <= m_narrowestRow)
            columns = filled;
        if (filled > columns || cells.size() < columns)
            throw Error(fmt::format("it has {}, and line {} has {}{}", counted(filled, "value"), firstLine,
                                    columns, columns <= 2 && m_separator == ',' ? decimalCommaAdvice : ""));
        m_narrowestRow = std::min(m_narrowestRow, cells.size());
        m_indented = m_indented && cells[0].empty();
        ++rows;
        m_hasNumber = m_hasNumber || !std::ranges::all_of(cells, isMissing);
        m_doubts.addRow(std::span(cells).first(columns));
        for (std::size_t column = m_labelled ? 1 : 0; column < filled; ++column)
            noteSpelling(line, cells[column]);
    }

    /// A data frame's row labels are no values, and nor is an empty first column that has no heading.
    std::size_t firstColumn() const { return m_labelled || m_indented ? 1 : 0; }

    /// Of the columns of values. None unless a header has one for each.
    Cells columnNames() const {
        return m_headed ? Cells(m_heading.begin() + static_cast<std::ptrdiff_t>(firstColumn()),
                                m_heading.begin() + static_cast<std::ptrdiff_t>(columns))
                        : Cells();
    }

    char decimalMark() const {
        if (m_pointSeen && m_commaSeen)
            throw Error("it has numbers with decimal points and numbers with decimal commas");
        if (!m_pointSeen && !m_commaSeen && !m_doubt.empty())
            throw Error(m_doubt + " may have decimals or a thousands separator; save the table without "
                                  "thousands separators, or with other than three decimals");
        return m_commaSeen ? ',' : '.';
    }

    Notes otherReadings(Scalar scalar) const {
        return m_doubts.notes({.separator = m_separator,
                               .heading = m_headed ? m_heading : Cells(),
                               .numberedHeadingSkipped = m_labelled && m_heading[1] == "0",
                               .wholeNumbersWanted = !isFloating(scalar),
                               .unprovenPoint = m_pointSeen || m_commaSeen ? "" : m_unprovenPoint});
    }

    std::size_t firstLine = 0;
    std::uint64_t rows = 0;
    std::uint64_t columns = 0;
    std::uint64_t emptyRowsBetweenData = 0;

private:
    static constexpr const char* decimalCommaAdvice = "; if those are decimal commas, use decimal points";

    /// A row with words and no number. Names after an empty corner may be numbers, as pandas writes them.
    bool isHeading(const Cells& cells) const {
        const std::size_t filled = filledWidth(cells);
        bool counting = cells[0].empty() && m_heading.size() != cells.size();
        for (std::size_t column = 1; counting && column < filled; ++column)
            counting = parseCount(cells[column]) == column - 1;
        if (counting)
            return true;
        const auto values = cells.begin() + (hasLabels(cells) ? 1 : 0);
        return std::ranges::none_of(cells, looksNumeric) && !std::all_of(values, cells.end(), isMissing);
    }

    bool hasLabels(const Cells& cells) const {
        return m_heading.size() == cells.size() && cells.size() > 1 &&
               (m_heading[0].empty() || m_labelledWidth == cells.size());
    }

    void beginData(std::size_t line, const Cells& cells) {
        firstLine = line;
        const bool headed = m_heading.size() == cells.size();
        columns = std::max(filledWidth(cells), headed ? filledWidth(m_heading) : 0);
        if (m_separator == ',' && filledWidth(m_heading) == 1 && columns == 2 && !headed &&
            m_heading[0].find(' ') == std::string::npos)
            throw Error(fmt::format("it has 2 values under the one heading {}{}", excerpt(m_heading[0]),
                                    decimalCommaAdvice));
        m_headed = headed && filledWidth(m_heading) == columns;
        m_labelled = hasLabels(cells);
        m_indented = !headed || filledWidth(m_heading) == 1;
    }

    void noteSpelling(std::size_t line, const std::string& cell) {
        const std::size_t last = cell.find_last_of(".,");
        if (last == std::string::npos)
            return;
        const bool comma = cell[last] == ',';
        if (!groupsThousands(cell, comma ? "," : "."))
            noteDecimalMark(cell[last]);
        else if (cell.find(cell[last]) != last) // A mark that comes twice separates thousands.
            noteDecimalMark(comma ? '.' : ',');
        else if (m_doubt.empty() && (comma || m_separator == ';'))
            m_doubt = fmt::format("line {}: {}", line, excerpt(cell));
        else if (m_unprovenPoint.empty())
            m_unprovenPoint = cell;
    }

    void noteDecimalMark(char mark) {
        m_commaSeen |= mark == ',';
        m_pointSeen |= mark == '.';
    }

    char m_separator;
    Cells m_heading;
    std::size_t m_narrowestRow = std::numeric_limits<std::size_t>::max();
    std::uint64_t m_emptyRowsSinceData = 0;
    std::size_t m_labelledWidth = 0;
    bool m_hasNumber = false;
    bool m_headed = false;
    bool m_labelled = false;
    bool m_indented = false;
    bool m_pointSeen = false;
    bool m_commaSeen = false;
    std::string m_doubt;
    std::string m_unprovenPoint;
    TableDoubts m_doubts;
};

} // namespace

Array decodeCsv(std::string_view content, Scalar scalar, Notes* notes,
                std::vector<std::string>* columnNames) {
    if (content.starts_with("\xef\xbb\xbf"))
        content.remove_prefix(3);
    if (content.find('\0') != std::string_view::npos)
        throw Error("it is not UTF-8 text; save it as CSV in UTF-8");
    const char separator = separatorOf(content);
    TableSurvey survey(separator);
    forEachRow(content, separator, [&](std::size_t line, Cells& cells) { survey.addRow(line, cells); });
    const std::uint64_t columns = survey.columns - survey.firstColumn();
    if (survey.rows == 0 || columns == 0)
        throw Error("it has no row of numbers");

    const char decimalMark = survey.decimalMark();
    const bool flat = survey.rows == 1 || columns == 1;
    Array array = Array::zeros({scalar}, flat ? Shape{survey.rows * columns} : Shape{survey.rows, columns});
    std::size_t value = 0;
    std::uint64_t missing = 0;
    forEachRow(content, separator, [&](std::size_t line, Cells& cells) {
        if (line < survey.firstLine || filledWidth(cells) == 0)
            return;
        for (std::size_t column = survey.firstColumn(); column < survey.columns; ++column) {
            std::string& cell = cells[column];
            if (isFloating(scalar) && isMissing(cell)) {
                cell = "nan";
                ++missing;
            } else if (cell.empty()) {
                throw Error(fmt::format("column {} is empty, and {} has no NaN", column + 1,
                                        ElementType{scalar}.name()));
            }
            storeText(scalar, plainNumber(std::move(cell), decimalMark),
                      &array.bytes[array.offsetOf(value++)]);
        }
    });
    if (columnNames)
        *columnNames = survey.columnNames();
    if (notes)
        std::ranges::copy(survey.otherReadings(scalar), std::back_inserter(*notes));
    if (notes && missing > 0)
        notes->push_back(fmt::format("NaN stands for its {}", counted(missing, "missing value")));
    if (notes && survey.emptyRowsBetweenData > 0)
        notes->push_back(fmt::format("it was read without its {} of empty cells",
                                     counted(survey.emptyRowsBetweenData, "row")));
    return array;
}

std::string encodeCsv(const Array& array) {
    const std::size_t columns = (array.shape.size() > 1 ? array.shape.back() : 1) * array.type.width;
    std::string content;
    for (std::size_t index = 0; index < array.values(); ++index)
        content.append(formatNumber(array.type.scalar, array[index]))
            .push_back((index + 1) % columns ? ',' : '\n');
    return content;
}

} // namespace clscope::data
