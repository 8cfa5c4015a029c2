#include "core/report/table.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <ranges>

namespace clscope::report {
namespace {

std::size_t lettersIn(const std::string& text) {
    return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0) != 0x80; });
}

} // namespace

Table::Cell textCell(std::string_view text) {
    return {std::string(text), std::string(text)};
}

Table::Cell countCell(std::uint64_t count) {
    return {formatCount(count), static_cast<std::int64_t>(count)};
}

Table::Cell bytesCell(std::uint64_t bytes) {
    return {formatBytes(bytes), static_cast<std::int64_t>(bytes)};
}

Table::Cell durationCell(Nanoseconds duration) {
    return {formatDuration(duration), duration};
}

Table::Cell deviceTimeCell(const model::DeviceTimes& times, Nanoseconds figure) {
    return times.measured == 0 ? Table::Cell{"not available"} : durationCell(figure);
}

Table::Cell totalTimeCell(const model::DeviceTimes& times) {
    Table::Cell cell = deviceTimeCell(times, times.total);
    if (times.measured > 0 && (times.estimated || times.instrumented))
        cell.text += !times.instrumented ? " (estimate)"
                     : times.estimated   ? " (estimate, instrumented)"
                                         : " (instrumented)";
    return cell;
}

std::string asText(const Table& table) {
    if (table.rows.empty())
        return {};
    const auto shown = table.rows | std::views::take(std::min(table.mostRows, table.rows.size()));
    std::vector<std::string> lines(shown.size() + 1);
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
        const Table::Column& column = table.columns[i];
        if (column.title.empty() || column.kind == Table::Kind::Detail)
            continue;
        std::vector<std::string> texts{(i == 0 && column.kind != Table::Kind::Text ? "  " : "") +
                                       column.title};
        for (const Table::Row& row : shown)
            texts.push_back((i == 0 ? "  " : "") + (i < row.size() ? row[i].text : ""));
        const std::size_t width = std::ranges::max(texts | std::views::transform(lettersIn));
        for (std::size_t line = 0; line < lines.size(); ++line) {
            const std::string padding(width - lettersIn(texts[line]), ' ');
            lines[line] +=
                (column.kind == Table::Kind::Text ? texts[line] + padding : padding + texts[line]) + "  ";
        }
    }
    std::string text = "\n";
    for (const std::string& line : lines)
        text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    return table.rows.size() > shown.size()
               ? text + fmt::format("  and {} more\n", formatCount(table.rows.size() - shown.size()))
               : text;
}

nlohmann::ordered_json toJson(const Table& table) {
    using Json = nlohmann::ordered_json;
    const auto convert = []<typename Value>(const Value& value) {
        if constexpr (std::is_same_v<Value, std::monostate>)
            return Json();
        else
            return Json(value);
    };
    Json rows = Json::array();
    for (const Table::Row& row : table.rows) {
        Json& fields = rows.emplace_back(Json::object());
        for (std::size_t i = 0; i < table.columns.size(); ++i)
            if (!table.columns[i].key.empty())
                fields[std::string(table.columns[i].key)] =
                    i < row.size() ? std::visit(convert, row[i].value) : Json();
    }
    return rows;
}

} // namespace clscope::report
