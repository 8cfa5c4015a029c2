#include "core/lab/printing.h"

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
    return {{"rule", remark.rule},
            {"severity", remark.severity},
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
            {"gb_per_s", time->gigabytesPerSecond()}};
}

Json stepJson(const StepResult& step) {
    return {{"title", step.title},
            {"failure", textOrNull(step.failure)},
            {"time", timeJson(step.time)},
            {"printed", step.printed},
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

Json variantJson(const Variant& variant) {
    return {{"label", variant.label},
            {"device", variant.device},
            {"failure", textOrNull(variant.failure)},
            {"skipped", variant.skipped},
            {"time", timeJson(variant.time)}};
}

} // namespace

std::string toJson(const RunResult& result, const std::optional<SweepResult>& sweep,
                   const std::vector<Remark>& closing) {
    Json json{{"passed", result.passed()},
              {"failure", textOrNull(result.failure)},
              {"device", {{"id", result.deviceId}, {"name", result.deviceName}}},
              {"build_log", result.program.log},
              {"steps", listOf(result.steps, stepJson)},
              {"buffers", listOf(result.memory.buffers, bufferJson)},
              {"checks", listOf(result.checks, checkJson)},
              {"saved", result.saved},
              {"findings_at_end", listOf(closing, remarkJson)}};
    if (sweep)
        json["variants"] = listOf(sweep->variants, variantJson);
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace clscope::lab
