#include "core/report/profiles.h"

#include "core/base/words.h"
#include "core/query/roofline.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <numeric>

namespace clscope::report {
namespace {

nlohmann::ordered_json totalsJson(const query::LineTotals& totals) {
    using enum twin::Space;
    return {{"flops", totals.flops},
            {"double_flops", totals.doubleFlops},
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

nlohmann::ordered_json linesJson(const twin::Profile& profile) {
    using Json = nlohmann::ordered_json;
    const std::vector<query::LineTotals> totals = query::totalsByLine(profile);
    Json lines = Json::array();
    for (std::size_t i = 0; i < totals.size(); ++i) {
        const twin::Line& line = profile.lines[i].line;
        lines.push_back({{"file", line.file.empty() ? Json() : Json(line.file)},
                         {"line", line.number},
                         {"text", line.text},
                         {"executions", profile.lines[i].executions}});
        lines.back().update(totalsJson(totals[i]));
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

/// The lines with a remark, and then those with the largest share of the flops or of either kind of bytes.
std::vector<std::size_t> busiestLines(const twin::Profile& profile,
                                      const std::vector<std::vector<std::string>>& remarks) {
    constexpr std::size_t mostLines = 12;
    const query::LineTotals all = query::totalsOf(profile);
    const auto weightOf = [&](std::size_t index) {
        const twin::LineCounts& line = profile.lines[index];
        const auto share = [](std::uint64_t part, std::uint64_t whole) {
            return static_cast<double>(part) / (static_cast<double>(whole) + 1);
        };
        return std::tuple(
            !remarks[index].empty(),
            std::max({share(line.flops, all.flops),
                      share(line.bytesIn(twin::Space::Global), all.globalBytes()),
                      share(line.bytesIn(twin::Space::Local), all.bytesIn(twin::Space::Local))}),
            line.executions);
    };
    std::vector<std::size_t> lines(profile.lines.size());
    std::iota(lines.begin(), lines.end(), 0);
    std::ranges::stable_sort(lines, std::greater(), weightOf);
    lines.resize(std::min(lines.size(), mostLines));
    std::ranges::sort(lines);
    return lines;
}

} // namespace

nlohmann::ordered_json profileJson(const twin::Profile& profile, Nanoseconds time) {
    using Json = nlohmann::ordered_json;
    Json json = totalsJson(query::totalsOf(profile));
    json["distinct_bytes"] = profile.distinctBytes;
    json["launch_ns"] = time > 0 ? Json(time) : Json();
    json["bound"] = nullptr;
    if (const std::optional<query::Bound> bound = query::boundOf(profile, time))
        json["bound"] = {{"by", keyOf(bound->limit)},
                         {"share", bound->share},
                         {"message", describeBound(profile, *bound)}};
    const auto rate = [](std::uint64_t peak) { return peak > 0 ? Json(peak) : Json(); };
    const twin::Peaks& peaks = profile.peaks;
    json["peaks"] = {{"flops", rate(peaks.flops)},
                     {"double_flops", rate(peaks.doubleFlops)},
                     {"memory_bytes", rate(peaks.memoryBytes)},
                     {"cache_bytes", rate(peaks.cacheBytes)},
                     {"local_bytes", rate(peaks.localBytes)}};
    json["lines"] = linesJson(profile);
    return json;
}

Table lineTable(const twin::Profile& profile) {
    constexpr std::size_t longestText = 70;
    Table table{
        {{"line"}, {"executions"}, {"flops"}, {"global"}, {"local"}, {"source", "", Table::Kind::Text}}};
    const auto count = [](std::uint64_t number) {
        return textCell(query::formatRounded(static_cast<double>(number)));
    };
    const auto bytes = [](std::uint64_t number) { return number == 0 ? Table::Cell() : bytesCell(number); };
    const std::vector<std::vector<std::string>> remarks = query::remarksByLine(profile);
    for (const std::size_t index : busiestLines(profile, remarks)) {
        const twin::LineCounts& line = profile.lines[index];
        const std::string_view source = trimmed(line.line.text);
        const bool isIncluded = line.line.inProgram == 0 && !line.line.file.empty();
        table.rows.push_back(
            {textCell(std::to_string(line.line.number)), count(line.executions),
             line.flops == 0 ? Table::Cell() : count(line.flops), bytes(line.bytesIn(twin::Space::Global)),
             bytes(line.bytesIn(twin::Space::Local)),
             textCell(fmt::format(
                 "{}{}{}", validUtf8(source.substr(0, longestText)), source.size() > longestText ? "..." : "",
                 isIncluded ? "  (" + std::filesystem::path(line.line.file).filename().string() + ")"
                            : ""))});
        for (const std::string& remark : remarks[index])
            table.rows.emplace_back(table.columns.size()).back() = textCell("^ " + remark);
    }
    table.mostRows = table.rows.size();
    return table;
}

std::string profileText(const twin::Profile& profile, Nanoseconds time, const std::string& timing) {
    std::string text = fmt::format("  {} {}", query::describeWork(profile), timing);
    if (const std::optional<query::Bound> bound = query::boundOf(profile, time))
        text += fmt::format("\n  {}", describeBound(profile, *bound));
    const Table lines = lineTable(profile);
    return printable(text + (lines.rows.empty() ? "\n" : asText(lines)));
}

} // namespace clscope::report
