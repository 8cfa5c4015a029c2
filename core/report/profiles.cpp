#include "core/report/profiles.h"

#include "core/base/words.h"
#include "core/query/occupancy.h"
#include "core/query/roofline.h"
#include "core/report/json.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <numeric>

namespace clscope::report {
namespace {

Json totalsJson(const query::LineTotals& totals) {
    using enum twin::Space;
    return {{"flops", totals.flops},
            {"double_flops", totals.doubleFlops},
            {"integer_operations", totals.integerOperations},
            {"atomics", totals.atomics},
            {"global_bytes", totals.bytesIn(Global)},
            {"constant_bytes", totals.bytesIn(Constant)},
            {"local_bytes", totals.bytesIn(Local)},
            {"private_bytes", totals.bytesIn(Private)},
            {"generic_bytes", totals.bytesIn(Generic)},
            {"estimated",
             {{"sectors", std::llround(totals.sectors)},
              {"least_sectors", std::llround(totals.leastSectors)},
              {"bank_passes", std::llround(totals.passes)},
              {"least_bank_passes", std::llround(totals.leastPasses)}}}};
}

Json linesJson(const twin::Profile& profile) {
    const std::vector<query::LineTotals> totals = query::totalsByLine(profile);
    const std::vector<std::vector<std::string>> remarks = query::remarksByLine(profile);
    Json lines = Json::array();
    for (std::size_t i = 0; i < totals.size(); ++i) {
        const twin::Line& line = profile.lines[i].line;
        lines.push_back({{"file", line.file.empty() ? Json() : Json(line.file)},
                         {"line", line.number},
                         {"text", line.text},
                         {"time_share", totals[i].timeShare},
                         {"executions", profile.lines[i].executions}});
        lines.back().update(totalsJson(totals[i]));
        lines.back()["remarks"] = remarks[i];
        lines.back()["accesses"] = Json::array();
    }
    for (const twin::AccessPattern& pattern : profile.patterns)
        lines[pattern.line]["accesses"].push_back(
            {{"object", pattern.object.empty() ? Json() : Json(pattern.object)},
             {"space", pattern.space == twin::Space::Local ? "local" : "global"},
             {"reads", pattern.reads},
             {"writes", pattern.writes},
             {"bytes", pattern.bytes},
             {"executions", pattern.executions},
             {"stride", pattern.stride},
             {"sampled_requests", pattern.requests},
             {"sampled_cost", pattern.cost},
             {"sampled_least_cost", pattern.leastCost}});
    return lines;
}

/// The lines with a remark, and then those that take longest.
std::vector<std::size_t> busiestLines(const twin::Profile& profile, std::span<const query::LineTotals> totals,
                                      const std::vector<std::vector<std::string>>& remarks) {
    constexpr std::size_t mostLines = 12;
    const auto weightOf = [&](std::size_t index) {
        return std::tuple(!remarks[index].empty(), totals[index].timeShare, profile.lines[index].executions);
    };
    std::vector<std::size_t> lines(profile.lines.size());
    std::iota(lines.begin(), lines.end(), 0);
    std::ranges::stable_sort(lines, std::greater(), weightOf);
    lines.resize(std::min(lines.size(), mostLines));
    std::ranges::sort(lines);
    return lines;
}

} // namespace

Json profileJson(const twin::Profile& profile, Nanoseconds time) {
    Json json = totalsJson(query::totalsOf(profile));
    json["distinct_bytes"] = profile.distinctBytes;
    json["launch_ns"] = time > 0 ? Json(time) : Json();
    json["bound"] = nullptr;
    if (const std::optional<query::Bound> bound = query::boundOf(profile, time))
        json["bound"] = {{"by", textOrNull(keyOf(bound->limit))},
                         {"nearest_roof", textOrNull(keyOf(bound->nearestRoof))},
                         {"share", bound->share},
                         {"message", bound->message()}};
    json["time_shares"] = query::hasMeasuredLines(profile) ? "measured" : "estimated";
    const auto rate = [](std::uint64_t peak) { return peak > 0 ? Json(peak) : Json(); };
    const twin::Peaks& peaks = profile.peaks;
    json["peaks"] = {{"flops", rate(peaks.flops)},
                     {"double_flops", rate(peaks.doubleFlops)},
                     {"integer_operations", rate(peaks.integerOperations)},
                     {"memory_bytes", rate(peaks.memoryBytes)},
                     {"cache_bytes", rate(peaks.cacheBytes)},
                     {"local_bytes", rate(peaks.localBytes)}};
    json["lines"] = linesJson(profile);
    return json;
}

Json resourcesJson(const twin::Profile& profile) {
    const bool isKnown = profile.generated.registers != 0;
    const std::optional<query::Occupancy> occupancy = query::occupancyOf(profile);
    return {{"registers", isKnown ? Json(profile.generated.registers) : Json()},
            {"spill_bytes", isKnown ? Json(profile.generated.spillBytes) : Json()},
            {"occupancy", occupancy ? Json(occupancy->share) : Json()},
            {"occupancy_limited_by", textOrNull(occupancy ? occupancy->limitedBy : "")}};
}

Table lineTable(const twin::Profile& profile) {
    constexpr std::size_t longestText = 70;
    Table table{{{"line"},
                 {"time"},
                 {"executions"},
                 {"flops"},
                 {"integer"},
                 {"global"},
                 {"local"},
                 {"source", "", Table::Kind::Text}}};
    const auto count = [](std::uint64_t number) {
        return textCell(query::formatRounded(static_cast<double>(number)));
    };
    const auto bytes = [](std::uint64_t number) { return number == 0 ? Table::Cell() : bytesCell(number); };
    const std::vector<std::vector<std::string>> remarks = query::remarksByLine(profile);
    const std::vector<query::LineTotals> totals = query::totalsByLine(profile);
    for (const std::size_t index : busiestLines(profile, totals, remarks)) {
        const double share = totals[index].timeShare;
        const std::uint64_t integers = totals[index].integerOperations;
        const twin::LineCounts& line = profile.lines[index];
        const bool isIncluded = line.line.inProgram == 0 && !line.line.file.empty();
        table.rows.push_back(
            {textCell(std::to_string(line.line.number)),
             {.text = share > 0 ? query::formatTimeShare(profile, share) : "", .share = share},
             count(line.executions),
             line.flops == 0 ? Table::Cell() : count(line.flops),
             integers == 0 ? Table::Cell() : count(integers),
             bytes(line.bytesIn(twin::Space::Global)),
             bytes(line.bytesIn(twin::Space::Local)),
             textCell(fmt::format(
                 "{}{}", cutAfter(trimmed(line.line.text), longestText),
                 isIncluded ? "  (" + std::filesystem::path(line.line.file).filename().string() + ")"
                            : ""))});
        for (const std::string& remark : remarks[index])
            table.rows.emplace_back(table.columns.size()).back() = textCell("^ " + remark);
    }
    table.mostRows = table.rows.size();
    return table;
}

std::vector<std::string> profileSentences(const twin::Profile& profile, Nanoseconds time,
                                          const std::string& timing) {
    const std::optional<query::Bound> bound = query::boundOf(profile, time);
    std::vector<std::string> sentences{bound ? bound->message() : "",
                                       query::describeWork(profile) + ' ' + timing,
                                       query::describeResources(profile), query::describeLineTimes(profile)};
    std::erase(sentences, "");
    return sentences;
}

std::string profileText(const twin::Profile& profile, Nanoseconds time, const std::string& timing) {
    std::string text = "  " + joined(profileSentences(profile, time, timing), "\n  ");
    const Table lines = lineTable(profile);
    return printable(text + (lines.rows.empty() ? "\n" : asText(lines)));
}

} // namespace clscope::report
