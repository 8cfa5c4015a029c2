#include "core/export/tables.h"

namespace clscope::exports {
namespace {

/// What is added to a column's numbers.
std::int64_t shiftOf(std::string_view column, const model::Member& member) {
    // Each session gets a range of ids this long: more than it can use, and a round number to read.
    constexpr std::int64_t idsOfSession = 10'000'000'000;
    constexpr std::array moments{"start_ns",           "end_ns",    "created_ns",   "released_ns",
                                 "destroyed_ns",       "queued_ns", "submitted_ns", "time_ns",
                                 "estimated_start_ns", "from_ns",   "to_ns"};
    const std::string_view name = column.substr(0, column.find(' '));
    if (name == "id" || name == "stack" || column.find(" REFERENCES ") != column.npos)
        return idsOfSession * static_cast<std::int64_t>(member.index);
    return std::ranges::count(moments, name) > 0 ? member.offset : 0;
}

} // namespace

void joinToOthers(Table& table, const Export& job) {
    const model::Member& member = *job.member;
    std::vector<std::int64_t> shifts;
    shifts.reserve(table.columns.size());
    for (const std::string_view column : table.columns)
        shifts.push_back(shiftOf(column, member));
    std::vector<Cell> added{static_cast<std::int64_t>(member.index)};
    table.columns.emplace_back("session INTEGER");
    if (table.name == "session") {
        table.columns.insert(table.columns.end(),
                             {"file TEXT", "rank INTEGER", "host TEXT", "offset_ns INTEGER"});
        added.insert(added.end(),
                     {member.file.string(), member.rank ? Cell(std::int64_t{*member.rank}) : Cell(),
                      job.model.recording.host, member.offset});
    }
    table.produce = [shifts, added, produce = std::move(table.produce)](const Table::Sink& sink) {
        std::vector<Cell> cells;
        produce([&](Table::Row row) {
            cells.assign(row.begin(), row.end());
            for (std::size_t i = 0; i < cells.size(); ++i)
                if (auto* number = std::get_if<std::int64_t>(&cells[i]))
                    *number += shifts[i];
            cells.insert(cells.end(), added.begin(), added.end());
            sink(Table::Row(cells));
        });
    };
}

void joinAsOfAll(Table& table) {
    table.columns.emplace_back("session INTEGER");
    table.produce = [produce = std::move(table.produce)](const Table::Sink& sink) {
        produce([&](Table::Row row) {
            std::vector<Cell> cells(row.begin(), row.end());
            cells.emplace_back();
            sink(Table::Row(cells));
        });
    };
}

} // namespace clscope::exports
