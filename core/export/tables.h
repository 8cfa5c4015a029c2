#pragma once

#include "core/export/formats.h"

#include <variant>

namespace clscope::exports {

/// Null, a whole number, text, or a share.
using Cell = std::variant<std::monostate, std::int64_t, std::string, double>;

/// A session as a relational table, for SQLite and CSV alike. Rows are made one at a time.
struct Table {
    using Row = std::span<const Cell>;
    struct Sink : std::function<void(Row)> {
        using function::function;
        using function::operator();
        void operator()(std::initializer_list<Cell> cells) const { (*this)(Row(cells)); }
    };

    std::string name;
    /// Each is a name and then its SQL type: "thread INTEGER REFERENCES threads".
    std::vector<std::string_view> columns;
    std::function<void(const Sink&)> produce;
};

/// Makes a table one session's share of the table of several: it gets the column `session`, ids that no other
/// session has, and moments on the clock of all.
void joinToOthers(Table& table, const Export& job);
/// Makes its rows those of no session in particular.
void joinAsOfAll(Table& table);

/// Visits every table of each session in turn. Producing them advances that session's job.
void forEachTable(const Sessions& sessions, const std::function<void(const Table&)>& visit);

} // namespace clscope::exports
