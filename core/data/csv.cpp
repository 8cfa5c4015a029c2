#include "core/base/error.h"
#include "core/base/units.h"
#include "core/base/words.h"
#include "core/data/formats.h"

#include <csv.h>
#include <fmt/core.h>

#include <algorithm>
#include <functional>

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

/// Titles and headers may hold any punctuation, so only the first rows of numbers count.
char separatorOf(std::string_view text) {
    std::string seen;
    for (int rows = 0; !text.empty() && rows < 20;) {
        const std::string_view line = trimmed(takeLine(text));
        if (line.starts_with("sep=") && line.size() == 5)
            return line[4];
        if (!hasDigit(line) || line.find_first_of("#cdghjkmopqvwyzCDGHJKMOPQVWYZ") != std::string_view::npos)
            continue;
        ++rows;
        bool quoted = false;
        for (const char letter : line)
            if (quoted ^= letter == '"'; !quoted && seen.find(letter) == std::string::npos)
                seen += letter;
    }
    for (const char separator : {'\t', ';', '|', ',', ' '})
        if (seen.find(separator) != std::string::npos)
            return separator;
    return ',';
}

/// Gives every row that is not blank or a # comment, without its trailing empty cells.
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
        while (!cells.empty() && cells.back().empty())
            cells.pop_back();
        try {
            if (!cells.empty())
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
        if (firstLine == 0 && isHeading(cells)) {
            m_heading = cells;
            return;
        }
        if (firstLine == 0) {
            firstLine = line;
            columns = cells.size();
            if (m_separator == ',' && m_heading.size() == 1 && columns == 2 &&
                m_heading[0].find(' ') == std::string::npos)
                throw Error(fmt::format("it has 2 values under the one heading {}{}", excerpt(m_heading[0]),
                                        decimalCommaAdvice));
            m_indented = cells[0].empty();
            m_numbered = m_heading.size() == columns && m_heading[0].empty();
        }
        if (cells.size() != columns)
            throw Error(fmt::format("it has {}, and line {} has {}{}", counted(cells.size(), "value"),
                                    firstLine, columns,
                                    columns <= 2 && m_separator == ',' ? decimalCommaAdvice : ""));
        m_indented = m_indented && cells[0].empty();
        m_numbered = m_numbered && parseCount(cells[0]) == rows;
        ++rows;
        for (const std::string& cell : cells)
            noteSpelling(line, cell);
    }

    /// A data frame's row numbers are no values, and nor is an empty first column.
    std::size_t firstColumn() const { return m_numbered || m_indented ? 1 : 0; }

    char decimalMark() const {
        if (m_pointSeen && m_commaSeen)
            throw Error("it has numbers with decimal points and numbers with decimal commas");
        if (!m_pointSeen && !m_commaSeen && !m_doubt.empty())
            throw Error(m_doubt + " may have decimals or a thousands separator; save the table without "
                                  "thousands separators, or with other than three decimals");
        return m_commaSeen ? ',' : '.';
    }

    std::size_t firstLine = 0;
    std::uint64_t rows = 0;
    std::uint64_t columns = 0;

private:
    static constexpr const char* decimalCommaAdvice = "; if those are decimal commas, use decimal points";

    /// A row with words and no number. Names after an empty corner may be numbers, as pandas writes them.
    static bool isHeading(const Cells& cells) {
        bool counting = cells[0].empty();
        for (std::size_t column = 1; counting && column < cells.size(); ++column)
            counting = parseCount(cells[column]) == column - 1;
        return counting || std::ranges::none_of(cells, looksNumeric);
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
    }

    void noteDecimalMark(char mark) {
        m_commaSeen |= mark == ',';
        m_pointSeen |= mark == '.';
    }

    char m_separator;
    Cells m_heading;
    bool m_numbered = false;
    bool m_indented = false;
    bool m_pointSeen = false;
    bool m_commaSeen = false;
    std::string m_doubt;
};

} // namespace

Array decodeCsv(std::string_view content, Scalar scalar) {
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
    forEachRow(content, separator, [&](std::size_t line, Cells& cells) {
        for (std::size_t column = survey.firstColumn(); line >= survey.firstLine && column < cells.size();
             ++column) {
            if (cells[column].empty())
                throw Error(fmt::format("column {} is empty; write a number or nan", column + 1));
            storeText(scalar, plainNumber(std::move(cells[column]), decimalMark),
                      &array.bytes[array.offsetOf(value++)]);
        }
    });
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
