#pragma once

#include "core/model/statistics.h"

#include <nlohmann/json_fwd.hpp>

#include <variant>

namespace clscope::report {

/// A table of figures, which the terminal, HTML, JSON and the window each draw in their own way.
struct Table {
    enum class Kind : std::uint8_t {
        Text,
        Number,
        Detail ///< A number that a terminal has no room for.
    };
    struct Column {
        std::string title;    ///< Empty if only JSON has it.
        std::string_view key; ///< Empty if JSON does not have it. Scripts rely on these.
        Kind kind = Kind::Number;
    };
    struct Cell {
        std::string text;
        std::variant<std::monostate, bool, std::int64_t, std::string>
            value;                                ///< Nothing when it is not known.
        std::optional<double> share;              ///< For a bar.
        std::optional<model::DeviceTimes> spread; ///< For a box plot.
    };
    using Row = std::vector<Cell>; ///< It may end early.

    std::vector<Column> columns; ///< The title of the first is the table's.
    std::vector<Row> rows;
    std::size_t mostRows = 20; ///< In a terminal.
};

Table::Cell textCell(std::string_view text);
Table::Cell countCell(std::uint64_t count);
Table::Cell bytesCell(std::uint64_t bytes);
Table::Cell durationCell(Nanoseconds duration);
/// One figure of `times`, or "not available".
Table::Cell deviceTimeCell(const model::DeviceTimes& times, Nanoseconds figure);
/// "1.20 s", "1.20 s (estimate)", "1.20 s (instrumented)" or "not available".
Table::Cell totalTimeCell(const model::DeviceTimes& times);

/// It begins with an empty line. Nothing for a table without rows.
std::string asText(const Table& table);
/// An array with an object for each row.
nlohmann::ordered_json toJson(const Table& table);

} // namespace clscope::report
