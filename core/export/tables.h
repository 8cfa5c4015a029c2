#pragma once

#include "core/export/formats.h"

#include <variant>

namespace clscope::exports {

/// Null, a whole number, or text.
using Cell = std::variant<std::monostate, std::int64_t, std::string>;

/// A session as a relational table, for SQLite and CSV alike. Rows are made one at a time.
struct Table {
    using Row = std::initializer_list<Cell>;
    using Sink = std::function<void(Row)>;

    std::string name;
    /// Each is a name and then its SQL type: "thread INTEGER REFERENCES threads".
    std::vector<std::string_view> columns;
    std::function<void(const Sink&)> produce;
};

/// Every table. Producing them advances the job.
std::vector<Table> tablesOf(Export& job);

} // namespace clscope::exports
