#pragma once

#include "core/export/export.h"
#include "core/findings/narrowing.h"
#include "core/query/scope.h"

/// What the writers of the formats share.
namespace clscope::exports {

struct Cancelled {};

/// One export in progress.
class Export {
public:
    Export(const model::Model& session, const findings::Analysis& analysis, const Progress& progress,
           const Extent& extent)
        : model(session), findings(passing(analysis.findings, session, extent.range, extent.filter)),
          coverage(analysis.coverage), scope(session, extent.range, extent.filter), cost(extent.cost),
          notesAndFindings(extent.notesAndFindings), profiled(extent.profiled ? *extent.profiled : session),
          m_progress(progress) {}

    /// How many times the writer will call advance().
    void expect(std::uint64_t rows) { m_expected = rows; }
    /// Counts a row. Throws Cancelled.
    void advance();

    const model::Model& model;
    const std::vector<findings::Finding> findings;
    const findings::Coverage& coverage;
    const query::Scope scope;
    const query::Cost cost;
    const std::optional<std::string> notesAndFindings;
    const model::Model& profiled;
    const model::Member* member = nullptr; ///< Null when the session is exported alone.

private:
    const Progress& m_progress;
    std::uint64_t m_expected = 0;
    std::uint64_t m_done = 0;
};

/// The sessions of an export.
struct Sessions {
    std::function<void(const std::function<void(Export&)>&)> forEach;
    /// What is wrong with them as the ranks of one job. Ask after forEach().
    std::function<std::vector<findings::Gap>()> gaps = [] { return std::vector<findings::Gap>(); };
};

/// Where an export goes.
struct Target {
    std::filesystem::path path;
    std::filesystem::perms allowed;
};

void writePerfetto(const Sessions& sessions, const Target& target);
void writeSqlite(const Sessions& sessions, const Target& target);
void writeCsv(const Sessions& sessions, const Target& folder);
void writeFolded(const Sessions& sessions, const Target& target);
void writeHtml(Export& job, const Target& target);

} // namespace clscope::exports
