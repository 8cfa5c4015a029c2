#include "core/debug/printing/printing.h"
#include "core/model/describe.h"
#include "core/model/launch_numbers.h"

#include <cmath>

namespace clscope::debug {
namespace {

using report::Json;

Json objectOf(const std::vector<Value>& values) {
    Json all = Json::object();
    for (const Value& value : values)
        all[value.name] = jsonOf(value);
    return all;
}

void addLine(Json& json, const twin::Line& line) {
    json["file"] = report::textOrNull(line.file);
    json["line"] = line.number;
    json["text"] = line.text;
}

Json explanationJson(const model::Model& model, const Explanation& node) {
    constexpr std::array writers{"work-item", "host", "copy", "source", "nothing", "unknown"};
    const Writer& writer = node.writer;
    Json json{{"name", node.value.name},
              {"value", jsonOf(node.value)},
              {"writer", writers.at(static_cast<std::size_t>(writer.kind))}};
    for (const char* key : {"kernel", "launch", "work_item", "step", "file", "line", "text"})
        json[key] = nullptr;
    if (writer.kind == Writer::Kind::WorkItem) {
        json["kernel"] = nameOf(model, writer.launch);
        json["launch"] = launchNumberOf(model, writer.launch);
        json["work_item"] = node.item;
        json["step"] = node.step;
        addLine(json, node.line);
    }
    json["site"] = writer.call ? report::siteJson(model, writer.call) : Json();
    json["note"] = report::textOrNull(writer.note);
    if (node.replayed)
        json["replayed_value"] = jsonOf(*node.replayed);
    if (writer.otherCount > 0)
        json["other_writers"] = {{"count", writer.otherCount}, {"work_items", writer.others}};
    json["origins"] = Json::array();
    for (const Explanation& origin : node.origins)
        json["origins"].push_back(explanationJson(model, origin));
    json["more_origins"] = node.isCut;
    return json;
}

Json differenceJson(const std::optional<Difference>& difference) {
    if (!difference)
        return nullptr;
    Json json{{"step", difference->step}, {"function", difference->function}};
    addLine(json, difference->line);
    json["name"] = difference->value.name;
    json["value"] = jsonOf(difference->value);
    json["other_name"] = difference->other.name;
    json["other_value"] = jsonOf(difference->other);
    return json;
}

} // namespace

Json jsonOf(const Value& value) {
    Json json = value.form == Value::Form::List ? Json::array() : Json::object();
    switch (value.form) {
    case Value::Form::Unset: return nullptr;
    case Value::Form::Text: return value.text;
    // Its text has as many digits as its own type needs. JSON has no NaN and no Inf.
    case Value::Form::Number: return std::isfinite(value.number) ? Json::parse(value.text) : Json(value.text);
    case Value::Form::List:
        for (const Value& part : value.parts)
            json.push_back(jsonOf(part));
        break;
    case Value::Form::Struct:
        for (const Value& part : value.parts)
            json[part.name.substr(1)] = jsonOf(part);
    }
    return json;
}

Json jsonOf(const model::Model& model, const Explained& explained) {
    Json json{{"replay", nameOf(explained.verdict)}, {"remark", report::textOrNull(explained.remark)}};
    json.update(explanationJson(model, explained.root));
    return json;
}

Json jsonOf(const Step& step) {
    Json json{{"step", step.number}, {"function", step.function}};
    addLine(json, step.line);
    json["values"] = objectOf(step.sets);
    if (!step.loads.empty())
        json["loads"] = objectOf(step.loads);
    if (!step.stores.empty())
        json["stores"] = objectOf(step.stores);
    if (step.decision)
        json["condition"] = jsonOf(*step.decision);
    if (step.result)
        json["returns"] = jsonOf(*step.result);
    if (!step.faults.empty())
        json["out_of_bounds"] = step.faults;
    return json;
}

Json jsonOf(const std::vector<EndlessLoop>& loops) {
    Json all = Json::array();
    for (const EndlessLoop& loop : loops) {
        Json& json = all.emplace_back();
        addLine(json, loop.line);
        json.update({{"rounds", loop.rounds}, {"count", loop.count}, {"work_items", loop.items}});
    }
    return all;
}

Json jsonOf(const Differences& differences) {
    return {{"element", report::textOrNull(differences.output)},
            {"work_item", differences.item ? Json(*differences.item) : Json()},
            {"first_difference", differenceJson(differences.first)},
            {"first_beyond_tolerance", differenceJson(differences.firstLarge)},
            {"all_steps_compared", !differences.isCut}};
}

} // namespace clscope::debug
