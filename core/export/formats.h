#pragma once

#include "core/export/export.h"

/// What the writers of the formats share.
namespace clscope::exports {

struct Cancelled {};

/// One export in progress.
class Export {
public:
    Export(const model::Model& session, const findings::Analysis& analysis, const Progress& progress)
        : model(session), findings(analysis.findings), coverage(analysis.coverage), m_progress(progress) {}

    /// How many times the writer will call advance().
    void expect(std::uint64_t rows) { m_expected = rows; }
    /// Counts a row. Throws Cancelled.
    void advance();

    const model::Model& model;
    const std::span<const findings::Finding> findings;
    const findings::Coverage& coverage;

private:
    const Progress& m_progress;
    std::uint64_t m_expected = 0;
    std::uint64_t m_done = 0;
};

void writePerfetto(Export& job, const std::filesystem::path& path);
void writeSqlite(Export& job, const std::filesystem::path& path);
void writeCsv(Export& job, const std::filesystem::path& folder);
void writeHtml(Export& job, const std::filesystem::path& path);

} // namespace clscope::exports
