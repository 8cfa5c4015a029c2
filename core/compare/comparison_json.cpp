#include "core/compare/comparison.h"
#include "core/report/json.h"

namespace clscope::compare {
namespace {

using report::Json;
using report::textOrNull;

Json iterationJson(const std::optional<IterationProfile>& iteration) {
    if (!iteration)
        return nullptr;
    return {{"iterations", iteration->iterations},
            {"p25_ns", iteration->lowerQuartile},
            {"median_ns", iteration->median},
            {"p75_ns", iteration->upperQuartile},
            {"launches", iteration->launches},
            {"calls", iteration->calls},
            {"bytes_moved", iteration->bytesMoved},
            {"device_busy_ns", iteration->busy ? Json(*iteration->busy) : Json()},
            {"device_idle_ns", iteration->idle ? Json(*iteration->idle) : Json()},
            {"kernels_ns", iteration->kernels},
            {"estimated", iteration->estimated}};
}

Json linesJson(const LineChanges& changes) {
    const auto side = [&](const std::optional<TimedLine>& line) {
        return line ? Json{{"line", line->number}, {"time_ns", line->time}, {"estimated", !changes.measured}}
                    : Json();
    };
    Json lines = Json::array();
    for (const auto& [before, after] : changes.lines)
        lines.push_back(
            {{"text", (after ? after : before)->text}, {"before", side(before)}, {"after", side(after)}});
    return lines;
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
            {"device_idle_estimated", profile.isIdleEstimated},
            {"iteration", iterationJson(profile.iteration)},
            {"peak_requested_bytes", profile.peakRequested},
            {"peak_touched_bytes", profile.peakTouched},
            {"peak_resident_bytes", profile.peakResident},
            {"whole", profile.isWhole()},
            {"instrumented", report::instrumentedJson(profile.recording)}};
}

Json timesJson(const model::DeviceTimes& times) {
    if (times.count == 0)
        return nullptr;
    const auto timed = [&](Nanoseconds time) { return times.measured > 0 ? Json(time) : Json(); };
    return {{"launches", times.count},           {"measured", times.measured},
            {"device_ns", timed(times.total)},   {"estimated", times.estimated},
            {"min_ns", timed(times.min)},        {"p25_ns", timed(times.lowerQuartile)},
            {"median_ns", timed(times.median)},  {"p75_ns", timed(times.upperQuartile)},
            {"p99_ns", timed(times.p99)},        {"max_ns", timed(times.max)},
            {"instrumented", times.instrumented}};
}

Json findingJson(const PlacedFinding& finding) {
    return {{"rule", nameOf(finding.rule)},
            {"severity", nameOf(finding.severity)},
            {"count", finding.count},
            {"message", finding.message},
            {"site",
             {{"call", textOrNull(finding.call)},
              {"file", textOrNull(finding.site.file)},
              {"line", finding.site.line > 0 ? Json(finding.site.line) : Json()},
              {"function", textOrNull(finding.site.function)}}}};
}

Json findingsJson(const std::vector<PlacedFinding>& findings) {
    Json list = Json::array();
    std::ranges::transform(findings, std::back_inserter(list), findingJson);
    return list;
}

Json dataJson(const std::optional<DataComparison>& data) {
    if (!data)
        return nullptr;
    return {{"verdict", data->difference ? "differs"
                        : data->agrees() ? "agrees"
                                         : "not known"},
            {"matching_launches", data->matching},
            {"undecided_launches", data->undecided},
            {"unpaired_launches", data->unpaired},
            {"message", data->describe()}};
}

Json differenceJson(const std::optional<DataComparison>& data) {
    if (!data || !data->difference)
        return nullptr;
    const FirstDifference& first = *data->difference;
    return {
        {"kernel", first.kernel},
        {"launch", first.launch},
        {"argument", first.argument},
        {"inputs_equal", first.inputs.empty() && !first.areInputsKnown ? Json() : Json(first.inputs.empty())},
        {"largest_difference", first.largest ? Json(*first.largest) : Json()},
        {"message", first.describe()}};
}

} // namespace

std::string asJson(const Comparison& comparison) {
    Json kernels = Json::array();
    for (const KernelChange& kernel : comparison.kernels)
        kernels.push_back(
            {{"name", kernel.name},
             {"verdict", nameOf(kernel.verdict)},
             {"source_differs", kernel.build.sourceDiffers ? Json(*kernel.build.sourceDiffers) : Json()},
             {"options_differ", kernel.build.optionsDiffer},
             {"device_differs", kernel.build.deviceDiffers},
             {"changes", kernel.build.lines},
             {"before", timesJson(kernel.before)},
             {"after", timesJson(kernel.after)},
             {"lines", linesJson(kernel.lines)}});
    Json calls = Json::object();
    for (const auto& [name, before, after] : comparison.calls)
        calls[std::string(name)] = {{"before", before}, {"after", after}};
    Json open = Json::array();
    for (const auto& [finding, isOfAfter, reason] : comparison.openFindings)
        open.emplace_back(findingJson(finding))
            .update({{"only_in", isOfAfter ? "after" : "before"}, {"reason", reason}});
    const Json whole{{"before", profileJson(comparison.before)},
                     {"after", profileJson(comparison.after)},
                     {"caveats", caveatsOf(comparison)},
                     {"data", dataJson(comparison.data)},
                     {"first_difference", differenceJson(comparison.data)},
                     {"kernels", kernels},
                     {"calls_by_name", calls},
                     {"findings",
                      {{"new", findingsJson(comparison.newFindings)},
                       {"fixed", findingsJson(comparison.fixedFindings)},
                       {"remaining", findingsJson(comparison.remainingFindings)},
                       {"not_known", open}}}};
    return report::dumped(whole);
}

} // namespace clscope::compare
