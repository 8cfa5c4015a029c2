#include "core/export/formats.h"

#include "core/base/error.h"
#include "core/findings/set_coverage.h"

namespace clscope::exports {
namespace {

void writeAs(Format format, const Sessions& sessions, const Target& target) {
    switch (format) {
    case Format::Perfetto: return writePerfetto(sessions, target);
    case Format::Sqlite: return writeSqlite(sessions, target);
    case Format::Csv: return writeCsv(sessions, target);
    case Format::Folded: return writeFolded(sessions, target);
    case Format::Html: return sessions.forEach([&](Export& job) { writeHtml(job, target); });
    }
}

} // namespace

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
        writeAs(format, {[&](const auto& visit) { visit(job); }}, {path, extent.allowed});
    } catch (const Cancelled&) {
        return false;
    }
    return true;
}

void writeAll(model::SessionSet& set, Format format, const std::filesystem::path& path, const Extent& extent,
              const std::function<void(const model::Member&, const model::Model&)>& onLoad) {
    if (format == Format::Html)
        throw Error(
            "an HTML report is of one session; export each by itself, or see them all with `clscope report`");
    const auto forEach = [&](const auto& visit) {
        forEachMember(set, extent.range,
                      [&](const model::Member& member, const model::Model& model, model::TimeRange range) {
                          onLoad(member, model);
                          const findings::Analysis analysis = findings::analyze(model);
                          const Progress unwatched;
                          Export job(model, analysis, unwatched, {range, extent.filter, extent.cost});
                          job.member = &member;
                          visit(job);
                      });
    };
    writeAs(format, {forEach, [&set] { return findings::gapsOf(set); }}, {path, extent.allowed});
}

} // namespace clscope::exports
