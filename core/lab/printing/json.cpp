#include "core/lab/printing/printing.h"

#include "core/report/profiles.h"
#include <nlohmann/json.hpp>

namespace clscope::lab {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t maxJsonValues = 1024;

Json textOrNull(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

template <typename Item, typename Convert>
Json listOf(const std::vector<Item>& items, Convert convert) {
    Json list = Json::array();
    for (const Item& item : items)
        list.push_back(convert(item));
    return list;
}

Json remarkJson(const Remark& remark) {
    return {{"rule", nameOf(remark.rule)},
            {"severity", nameOf(remark.severity)},
            {"message", remark.message},
            {"advice", remark.advice}};
}

Json timeJson(const std::optional<Measurement>& time) {
    if (!time)
        return {};
    return {{"median_ns", time->median()},
            {"spread_ns", time->spread()},
            {"min_ns", time->times.front()},
            {"max_ns", time->times.back()},
            {"launches", time->times.size()},
            {"repeated", time->repeated},
            {"clock", time->onHostClock ? "host" : "device"},
            {"bytes", time->bytes},
            {"gb_per_s", time->gigabytesPerSecond()},
            {"gflop_per_s", time->flops > 0 ? Json(time->gigaflopsPerSecond()) : Json()}};
}

Json stepJson(const StepResult& step) {
    return {{"title", step.title},
            {"failure", textOrNull(step.failure)},
            {"time", timeJson(step.time)},
            {"printed", step.printed},
            {"resources", report::resourcesJson(step.profile ? *step.profile : twin::Profile())},
            {"profile", step.profile ? report::profileJson(*step.profile, step.plainTime()) : Json()},
            {"findings", listOf(step.findings, remarkJson)}};
}

Json bufferJson(const BufferStatus& buffer) {
    Json json{{"name", buffer.name},       {"type", buffer.type.name()},      {"shape", buffer.shape},
              {"bytes", buffer.bytes},     {"references", buffer.references}, {"state", buffer.state()},
              {"touched", buffer.touched}, {"output", buffer.output}};
    if (!buffer.contents)
        return json;
    const data::Summary summary = data::summarize({buffer.contents});
    json.update({{"min", summary.extremes.low},
                 {"max", summary.extremes.high},
                 {"mean", summary.mean},
                 {"nans", summary.nans},
                 {"infinities", summary.infinities}});
    Json& values = json["values"] = Json::array();
    for (std::size_t index = 0; index < std::min(buffer.contents->values(), maxJsonValues); ++index) {
        const data::Number value = (*buffer.contents)[index];
        values.push_back(isFloating(buffer.type.scalar) ? Json(static_cast<double>(value))
                         : value < 0                    ? Json(static_cast<std::int64_t>(value))
                                                        : Json(static_cast<std::uint64_t>(value)));
    }
    return json;
}

Json checkJson(const Check& check) {
    return {{"buffer", check.buffer},
            {"passed", check.agreement.equal},
            {"mismatches", check.agreement.mismatches},
            {"message", check.agreement.text}};
}

Json variantJson(const Variant& variant, const Baseline& baseline) {
    Json defines = Json::object();
    for (const auto& [name, value] : variant.settings.defines)
        defines[name] = value;
    const bool compared = variant.isUsable() && baseline.time > 0;
    return {{"label", variant.settings.label()},
            {"device", variant.device},
            {"failure", textOrNull(variant.failure)},
            {"skipped", variant.verdict == Verdict::Skipped},
            {"time", timeJson(variant.time)},
            {"defines", defines},
            {"local", textOrNull(variant.settings.local)},
            {"verdict", nameOf(variant.verdict)},
            {"kernel_checks", nameOf(variant.kernelChecks)},
            {"gain",
             compared ? Json(static_cast<double>(baseline.time) / static_cast<double>(variant.time->median()))
                      : Json()}};
}

} // namespace

std::string toJson(const Experiment& experiment, const RunResult& result,
                   const std::optional<SweepResult>& sweep, const std::vector<Remark>& closing) {
    const data::Notes doubts = sweep ? sweep->doubts() : result.passed() ? result.doubts() : data::Notes();
    Json json{{"passed", result.passed()},
              {"verdict", !result.passed() ? "failed"
                          : doubts.empty() ? "passed"
                                           : "unchecked"},
              {"unchecked", doubts},
              {"failure", textOrNull(result.failure)},
              {"device", {{"id", result.deviceId}, {"name", result.deviceName}}},
              {"build_log", result.program.log},
              {"steps", listOf(result.steps, stepJson)},
              {"buffers", listOf(result.memory.buffers, bufferJson)},
              {"checks", listOf(result.checks, checkJson)},
              {"saved", result.saved},
              {"findings_at_end", listOf(closing, remarkJson)},
              {"notes", result.notes}};
    if (sweep) {
        const Baseline baseline = sweep->baseline(experiment);
        json["variants"] =
            listOf(sweep->variants, [&](const Variant& variant) { return variantJson(variant, baseline); });
        json["sweep"] = {
            {"total", sweep->total},
            {"resumed", sweep->resumed},
            {"seconds", sweep->seconds},
            {"baseline", textOrNull(baseline.label)},
            {"fastest", sweep->fastest() ? variantJson(*sweep->fastest(), baseline) : Json()},
            {"ties", listOf(sweep->ties(), [&](const Variant* tie) { return variantJson(*tie, baseline); })}};
    }
    // As ASCII, since terminals act on some of the characters that JSON may leave as they are.
    return json.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

} // namespace clscope::lab
