#include "core/report/table.h"

#include "core/base/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace clscope::report {
namespace {

std::size_t lettersIn(const std::string& text) {
    return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0) != 0x80; });
}

} // namespace

std::string table(std::string_view alignment, const std::vector<Row>& rows, std::size_t maxRows) {
    if (rows.size() <= 1)
        return {};
    const auto shown = rows | std::views::take(maxRows + 1);
    std::vector<std::size_t> widths(alignment.size());
    for (const Row& row : shown)
        for (std::size_t i = 0; i < row.size(); ++i)
            widths[i] = std::max(widths[i], lettersIn(row[i]));
    std::string text = "\n";
    for (const Row& row : shown) {
        std::string line = &row == rows.data() ? "" : "  ";
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::string padding(widths[i] - lettersIn(row[i]), ' ');
            line += (alignment[i] == 'l' ? row[i] + padding : padding + row[i]) +
                    (i == 0 && &row == rows.data() ? "    " : "  ");
        }
        text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    }
    return rows.size() > shown.size()
               ? text + fmt::format("  and {} more\n", formatCount(rows.size() - shown.size()))
               : text;
}

} // namespace clscope::report
