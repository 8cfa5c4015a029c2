#include "core/compare/comparison.h"
#include "core/model/sites.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace clscope::compare {
namespace {

using Json = nlohmann::ordered_json;
using TextRow = std::vector<std::string>;

std::size_t lettersIn(std::string_view text) {
    return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

/// The first column is aligned left, and the others right.
std::string aligned(const std::vector<TextRow>& rows) {
    std::vector<std::size_t> widths(rows.front().size());
    for (const TextRow& row : rows)
        for (std::size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], lettersIn(row[column]));
    std::string text = "\n";
    for (const TextRow& row : rows) {
        text += fmt::format("{:<{}}", row[0], widths[0]);
        for (std::size_t column = 1; column < row.size(); ++column)
            text += fmt::format("{:>{}}", row[column], widths[column] + 3);
        text += '\n';
    }
    return text;
}

std::string kernelLines(const Comparison& comparison) {
    std::vector<TextRow> rows{{"Kernels", "launches", "total", "median (quartiles)", "median's change"}};
    for (const KernelChange& kernel : comparison.kernels) {
        rows.push_back({"  " + kernel.name, "", "", "", describeVerdict(kernel)});
        for (const auto& [side, times] :
             {std::pair("    before", kernel.before), {"    after", kernel.after}})
            if (times.count > 0)
                rows.push_back({side, formatCount(times.count), describeTotal(times), describeSpread(times)});
    }
    return comparison.kernels.empty() ? "" : aligned(rows);
}

std::string callLines(const Comparison& comparison) {
    std::vector<TextRow> rows{{"Calls that changed", "before", "after", "change"}};
    for (const auto& [name, before, after] : comparison.calls)
        if (before != after)
            rows.push_back({fmt::format("  {}", name), formatCount(before), formatCount(after),
                            describeChange(before, after)});
    return rows.size() == 1 ? "\nEvery function was called equally often.\n" : aligned(rows);
}

std::string findingLines(const Comparison& comparison) {
    std::string text =
        fmt::format("\nFindings: {} new, {} fixed, {} remaining\n", comparison.newFindings.size(),
                    comparison.fixedFindings.size(), comparison.remainingFindings.size());
    const auto list = [&](std::string_view status, const std::vector<PlacedFinding>& findings) {
        for (const PlacedFinding& finding : findings)
            text += fmt::format("  {:<9}  {} [{}] {}\n{:13}{}\n", status, nameOf(finding.severity),
                                nameOf(finding.rule), describePlace(finding), "", finding.message);
    };
    list("new", comparison.newFindings);
    list("fixed", comparison.fixedFindings);
    list("remaining", comparison.remainingFindings);
    return text;
}

Json profileJson(const Profile& profile) {
    return {{"command", profile.command},
            {"truncated", profile.truncated},
            {"wall_ns", profile.wall},
            {"calls", profile.calls},
            {"failed_calls", profile.failedCalls},
            {"bytes_moved", profile.bytesMoved},
            {"host_waiting_ns", profile.hostWaiting},
            {"device_idle_ns", profile.deviceIdle ? Json(*profile.deviceIdle) : Json()},
            {"peak_requested_bytes", profile.peakRequested},
            {"peak_touched_bytes", profile.peakTouched},
            {"peak_resident_bytes", profile.peakResident}};
}

Json timesJson(const model::DeviceTimes& times) {
    if (times.count == 0)
        return nullptr;
    const auto timed = [&](Nanoseconds time) { return times.measured > 0 ? Json(time) : Json(); };
    return {{"launches", times.count},          {"measured", times.measured},
            {"device_ns", timed(times.total)},  {"estimated", times.estimated},
            {"min_ns", timed(times.min)},       {"p25_ns", timed(times.lowerQuartile)},
            {"median_ns", timed(times.median)}, {"p75_ns", timed(times.upperQuartile)},
            {"p99_ns", timed(times.p99)},       {"max_ns", timed(times.max)}};
}

Json findingsJson(const std::vector<PlacedFinding>& findings) {
    const auto known = [](std::string_view text) { return text.empty() ? Json() : Json(text); };
    Json list = Json::array();
    for (const PlacedFinding& finding : findings)
        list.push_back({{"rule", nameOf(finding.rule)},
                        {"severity", nameOf(finding.severity)},
                        {"count", finding.count},
                        {"message", finding.message},
                        {"site",
                         {{"call", known(finding.call)},
                          {"file", known(finding.site.file)},
                          {"line", finding.site.line > 0 ? Json(finding.site.line) : Json()},
                          {"function", known(finding.site.function)}}}});
    return list;
}

Json differenceJson(const std::optional<DataComparison>& data) {
    if (!data || !data->difference)
        return nullptr;
    const FirstDifference& first = *data->difference;
    return {{"kernel", first.kernel},
            {"launch", first.launch},
            {"argument", first.argument},
            {"inputs_equal", first.inputs.empty()},
            {"largest_difference", first.largest ? Json(*first.largest) : Json()},
            {"message", first.describe()}};
}

} // namespace

std::string_view nameOf(Verdict verdict) {
    constexpr std::array names{"slower",           "faster",    "similar", "within spread",
                               "too few launches", "not timed", "added",   "removed"};
    return names.at(static_cast<std::size_t>(verdict));
}

std::string describeChange(double before, double after) {
    if (before == after)
        return "same";
    if (before == 0)
        return "new";
    const double ratio = after / before;
    const double percent = 100 * (ratio - 1);
    return ratio >= 3 ? fmt::format("×{:.1f}", ratio)
                      : fmt::format("{:+.{}f}%", percent,
                                    std::abs(percent) < 10 || (ratio > 0 && ratio < 0.05) ? 1 : 0);
}

std::string describeSpread(const model::DeviceTimes& times) {
    if (times.measured < 2)
        return times.measured == 0 ? "not available" : formatDuration(times.median);
    return fmt::format("{} ({} to {})", formatDuration(times.median), formatDuration(times.lowerQuartile),
                       formatDuration(times.upperQuartile));
}

std::string describeTotal(const model::DeviceTimes& times) {
    return times.measured == 0 ? "not available"
                               : formatDuration(times.total) + (times.estimated ? " (estimate)" : "");
}

std::string describeVerdict(const KernelChange& kernel) {
    if (kernel.before.measured == 0 || kernel.after.measured == 0)
        return std::string(nameOf(kernel.verdict));
    return fmt::format("{}, {}", describeChange(kernel.before.median, kernel.after.median),
                       nameOf(kernel.verdict));
}

std::string describePlace(const PlacedFinding& finding) {
    const bool placed = !finding.site.file.empty() || !finding.site.module.empty();
    return std::string(finding.call) + (placed ? " at " + model::placeOf(finding.site) : "");
}

std::vector<TotalChange> describeTotals(const Comparison& comparison) {
    const auto total = [&](std::string_view name, auto member, auto format) {
        const auto before = comparison.before.*member;
        const auto after = comparison.after.*member;
        return TotalChange{name, format(before), format(after), describeChange(before, after)};
    };
    const std::optional<Nanoseconds> idleBefore = comparison.before.deviceIdle,
                                     idleAfter = comparison.after.deviceIdle;
    const auto idle = [](std::optional<Nanoseconds> time) {
        return time ? formatDuration(*time) : "not available";
    };
    return {total("Wall time", &Profile::wall, formatDuration),
            {"Device idle", idle(idleBefore), idle(idleAfter),
             idleBefore && idleAfter ? describeChange(*idleBefore, *idleAfter) : ""},
            total("Host waiting", &Profile::hostWaiting, formatDuration),
            total("Bytes moved", &Profile::bytesMoved, formatBytes),
            total("Calls", &Profile::calls, formatCount),
            total("Failed calls", &Profile::failedCalls, formatCount),
            total("Peak requested", &Profile::peakRequested, formatBytes),
            total("Peak touched", &Profile::peakTouched, formatBytes),
            total("Peak resident", &Profile::peakResident, formatBytes)};
}

std::string asText(const Comparison& comparison) {
    const auto heading = [](std::string_view side, const Profile& profile) {
        return fmt::format("{:<8}{}{}\n", side, profile.command,
                           profile.truncated ? " (a cut session: only its good part counts)" : "");
    };
    std::vector<TextRow> totals{{"Totals", "before", "after", "change"}};
    for (const TotalChange& total : describeTotals(comparison))
        totals.push_back({fmt::format("  {}", total.name), total.before, total.after, total.change});
    return heading("Before:", comparison.before) + heading("After:", comparison.after) +
           (comparison.data ? '\n' + comparison.data->describe() + '\n' : "") + aligned(totals) +
           kernelLines(comparison) + callLines(comparison) + findingLines(comparison);
}

std::string asJson(const Comparison& comparison) {
    Json kernels = Json::array();
    for (const KernelChange& kernel : comparison.kernels)
        kernels.push_back({{"name", kernel.name},
                           {"verdict", nameOf(kernel.verdict)},
                           {"before", timesJson(kernel.before)},
                           {"after", timesJson(kernel.after)}});
    Json calls = Json::object();
    for (const auto& [name, before, after] : comparison.calls)
        calls[std::string(name)] = {{"before", before}, {"after", after}};
    const Json whole{{"before", profileJson(comparison.before)},
                     {"after", profileJson(comparison.after)},
                     {"first_difference", differenceJson(comparison.data)},
                     {"kernels", kernels},
                     {"calls_by_name", calls},
                     {"findings",
                      {{"new", findingsJson(comparison.newFindings)},
                       {"fixed", findingsJson(comparison.fixedFindings)},
                       {"remaining", findingsJson(comparison.remainingFindings)}}}};
    return whole.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace clscope::compare
