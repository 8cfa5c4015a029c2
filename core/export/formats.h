#pragma once

#include "core/export/export.h"

/// What the writers of the formats share.
namespace clscope::exports {

struct Cancelled {};

/// One export in progress.
class Job {
public:
    Job(const model::Model& session, std::span<const findings::Finding> found, const Progress& progress)
        : model(session), findings(found), m_progress(progress) {}

    /// How many times the writer will call advance().
    void expect(std::uint64_t rows) { m_expected = rows; }
    /// Counts a row. Throws Cancelled.
    void advance();

    const model::Model& model;
    const std::span<const findings::Finding> findings;

private:
    const Progress& m_progress;
    std::uint64_t m_expected = 0;
    std::uint64_t m_done = 0;
};

void writePerfetto(Job& job, const std::filesystem::path& path);
void writeSqlite(Job& job, const std::filesystem::path& path);
void writeCsv(Job& job, const std::filesystem::path& folder);
void writeHtml(Job& job, const std::filesystem::path& path);

/// The traced command's words, with spaces between them.
std::string commandOf(const model::Model& model);

} // namespace clscope::exports
