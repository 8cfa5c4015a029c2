#include "core/base/error.h"
#include "core/export/tables.h"
#include "core/export/text_file.h"

#include <csv.h>
#include <fmt/core.h>

#include <map>

namespace clscope::exports {
namespace {

void appendCsvText(std::string& line, std::string text) {
    // Spreadsheets evaluate a cell that starts like a formula, even a quoted one.
    if (text.find_first_of("=+-@\t\r") == 0)
        text.insert(0, 1, '\'');
    const std::size_t start = line.size();
    const std::size_t longest = 2 * text.size() + 2;
    line.resize(start + longest);
    line.resize(start + csv_write(&line[start], longest, text.data(), text.size()));
}

void writeCsvTable(const Table& table, TextFile& file, bool withHeader) {
    std::string line;
    const auto endLine = [&] {
        line.back() = '\n';
        file.write(line);
        line.clear();
    };
    if (withHeader) {
        for (const std::string_view column : table.columns)
            line.append(column.substr(0, column.find(' '))) += ',';
        endLine();
    }
    table.produce([&](Table::Row row) {
        for (const Cell& value : row) {
            if (const auto* number = std::get_if<std::int64_t>(&value))
                line += std::to_string(*number);
            else if (const auto* text = std::get_if<std::string>(&value))
                appendCsvText(line, *text);
            else if (const auto* share = std::get_if<double>(&value))
                line += fmt::format("{:.6f}", *share);
            line += ',';
        }
        endLine();
    });
}

/// No table is replaced until all are written.
void writeCsvTables(const Sessions& sessions, const Target& folder) {
    std::map<std::string, TextFile> files;
    forEachTable(sessions, [&](const Table& table) {
        const auto [entry, isNew] =
            files.try_emplace(table.name, folder.path / (table.name + ".csv"), folder.allowed);
        writeCsvTable(table, entry->second, isNew);
    });
    for (auto& [name, file] : files)
        file.close();
    for (auto& [name, file] : files)
        file.commit();
}

} // namespace

void writeCsv(const Sessions& sessions, const Target& target) {
    const std::filesystem::path& folder = target.path;
    std::error_code problem;
    const bool isNew = std::filesystem::create_directory(folder, problem);
    if (problem)
        throw Error("cannot make the folder " + folder.string() + " for the tables: " + problem.message());
    using std::filesystem::perms;
    if (isNew && (target.allowed & (perms::group_read | perms::others_read)) == perms::none)
        std::filesystem::permissions(folder, perms::owner_all, problem);
    try {
        writeCsvTables(sessions, target);
    } catch (...) {
        if (isNew)
            std::filesystem::remove(folder, problem);
        throw;
    }
}

} // namespace clscope::exports
