#pragma once

#include "core/findings/finding.h"
#include "core/model/session_set.h"
#include "core/query/call_tree.h"

#include <filesystem>
#include <functional>

/// A session in the formats of other tools. docs/reference/export.md describes them.
namespace clscope::exports {

enum class Format : std::uint8_t { Perfetto, Sqlite, Csv, Html, Folded };

struct FormatInfo {
    Format format;
    std::string_view name;      ///< The value of --format.
    std::string_view title;     ///< For a menu.
    std::string_view extension; ///< Empty when the export is a folder.
    std::string_view signature; ///< How such a file begins.
};

inline constexpr std::array formats{
    FormatInfo{Format::Perfetto, "perfetto", "Perfetto trace", "json", R"({"displayTimeUnit")"},
    FormatInfo{Format::Sqlite, "sqlite", "SQLite database", "sqlite", "SQLite format 3"},
    FormatInfo{Format::Csv, "csv", "CSV tables", "", ""},
    FormatInfo{Format::Html, "html", "HTML report", "html", "<!DOCTYPE html>"},
    FormatInfo{Format::Folded, "folded", "Folded stacks for a flame graph", "folded", "main;"},
};

/// Told the share that is done every few milliseconds, on the exporting thread. Returning false cancels.
using Progress = std::function<bool(double)>;

/// What to export of a session. By default, all of it.
struct Extent {
    model::TimeRange range;
    query::Filter filter;
    query::Cost cost = query::Cost::DeviceTime; ///< What folded stacks count.
    /// The most that the files may allow: that of the session, which holds the same secrets.
    std::filesystem::perms allowed = std::filesystem::perms::owner_all;
    /// For an HTML report, in place of the session's own: see notesAndFindingsAsHtml().
    std::optional<std::string> notesAndFindings;
    std::shared_ptr<const model::Model> profiled; ///< Likewise, the run whose profiles it has.
};

/// Streams the session to `path` in bounded memory. Gives false when cancelled, and throws Error when it
/// fails; in both cases what was at `path` stays as it was.
bool write(const model::Model& model, const findings::Analysis& analysis, Format format,
           const std::filesystem::path& path, const Progress& progress = {}, const Extent& extent = {});

/// The same for several sessions as one, of which only one is in memory at a time. `onLoad` is told of each.
/// HTML is refused.
void writeAll(model::SessionSet& set, Format format, const std::filesystem::path& path, const Extent& extent,
              const std::function<void(const model::Member&, const model::Model&)>& onLoad);

} // namespace clscope::exports
