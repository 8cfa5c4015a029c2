#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/words.h"
#include "core/export/tables.h"

#include <sqlite3.h>

#include <memory>

namespace clscope::exports {
namespace {

class Database {
public:
    Database(const std::filesystem::path& file, std::string shownName) : m_shownName(std::move(shownName)) {
        sqlite3* opened = nullptr;
        // A relative path that starts with "file:" would be read as a URI.
        const int status = sqlite3_open(std::filesystem::absolute(file).string().c_str(), &opened);
        m_handle.reset(opened);
        check(status);
    }

    void execute(const std::string& sql) { check(sqlite3_exec(m_handle.get(), sql.c_str(), {}, {}, {})); }

    void add(const Table& table) {
        std::string columns;
        std::string placeholders;
        for (const std::string_view column : table.columns) {
            columns.append(columns.empty() ? "" : ", ").append(column);
            placeholders += placeholders.empty() ? "?" : ", ?";
        }
        execute("CREATE TABLE IF NOT EXISTS " + table.name + " (" + columns + ")");

        const std::string sql = "INSERT INTO " + table.name + " VALUES (" + placeholders + ")";
        sqlite3_stmt* prepared = nullptr;
        check(sqlite3_prepare_v2(m_handle.get(), sql.c_str(), -1, &prepared, nullptr));
        const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(prepared, sqlite3_finalize);
        table.produce([&](Table::Row row) { insert(prepared, row); });
    }

private:
    void insert(sqlite3_stmt* statement, Table::Row row) {
        int column = 0;
        for (const Cell& value : row) {
            ++column;
            if (const auto* number = std::get_if<std::int64_t>(&value))
                check(sqlite3_bind_int64(statement, column, *number));
            else if (const auto* text = std::get_if<std::string>(&value))
                check(sqlite3_bind_text(statement, column, validUtf8(*text).c_str(), -1, SQLITE_TRANSIENT));
            else if (const auto* share = std::get_if<double>(&value))
                check(sqlite3_bind_double(statement, column, *share));
            else
                check(sqlite3_bind_null(statement, column));
        }
        check(sqlite3_step(statement));
        sqlite3_reset(statement);
    }

    void check(int status) {
        if (status != SQLITE_OK && status != SQLITE_DONE)
            throw Error("cannot write " + m_shownName + ": " + sqlite3_errmsg(m_handle.get()));
    }

    std::string m_shownName;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> m_handle{nullptr, sqlite3_close};
};

} // namespace

void writeSqlite(const Sessions& sessions, const Target& target) {
    DraftFile draft(target.path, target.allowed);
    {
        Database database(draft.path(), target.path.string());
        // A failed draft is thrown away, so it needs no journal.
        database.execute("PRAGMA journal_mode = OFF; PRAGMA user_version = 1; BEGIN");
        forEachTable(sessions, [&](const Table& table) { database.add(table); });
        database.execute("COMMIT");
    }
    draft.commit();
}

} // namespace clscope::exports
