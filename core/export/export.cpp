#include "core/export/formats.h"

namespace clscope::exports {

void Export::advance() {
    const std::uint64_t rowsAReport = std::clamp<std::uint64_t>(m_expected / 100, 1, 2048);
    if (m_done++ % rowsAReport != 0 || !m_progress)
        return;
    if (!m_progress(static_cast<double>(m_done) / static_cast<double>(std::max(m_expected, m_done))))
        throw Cancelled{};
}

bool write(const model::Model& model, const findings::Analysis& analysis, Format format,
           const std::filesystem::path& path, const Progress& progress, const Extent& extent) {
    Export job(model, analysis, progress, extent);
    try {
        switch (format) {
        case Format::Perfetto: writePerfetto(job, path); break;
        case Format::Sqlite: writeSqlite(job, path); break;
        case Format::Csv: writeCsv(job, path); break;
        case Format::Folded: writeFolded(job, path); break;
        case Format::Html: writeHtml(job, path); break;
        }
    } catch (const Cancelled&) {
        return false;
    }
    return true;
}

} // namespace clscope::exports
