#include "core/export/formats.h"

namespace clscope::exports {

void Job::advance() {
    const std::uint64_t rowsAReport = std::clamp<std::uint64_t>(m_expected / 100, 1, 2048);
    if (m_done++ % rowsAReport != 0 || !m_progress)
        return;
    if (!m_progress(static_cast<double>(m_done) / static_cast<double>(std::max(m_expected, m_done))))
        throw Cancelled{};
}

std::string commandOf(const model::Model& model) {
    std::string line;
    for (const std::string& word : model.recording.command)
        line += (line.empty() ? "" : " ") + word;
    return line;
}

bool write(const model::Model& model, std::span<const findings::Finding> findings, Format format,
           const std::filesystem::path& path, const Progress& progress) {
    Job job(model, findings, progress);
    try {
        switch (format) {
        case Format::Perfetto: writePerfetto(job, path); break;
        case Format::Sqlite: writeSqlite(job, path); break;
        case Format::Csv: writeCsv(job, path); break;
        case Format::Html: writeHtml(job, path); break;
        }
    } catch (const Cancelled&) {
        return false;
    }
    return true;
}

} // namespace clscope::exports
