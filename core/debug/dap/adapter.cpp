#include "core/debug/dap/adapter.h"

#include "core/base/words.h"
#include "core/debug/explanation.h"
#include "core/debug/local_memory.h"
#include "core/debug/printing/printing.h"
#include "core/debug/state.h"
#include "core/model/held_bytes.h"
#include "core/model/launch_numbers.h"
#include "core/model/memory_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace clscope::debug::dap {
namespace {

/// People write 5, "5,2" and [5, 2] alike.
std::string textIn(const Json& value) {
    std::vector<std::string> parts;
    for (const Json& part : value.is_array() ? value : Json::array({value}))
        parts.push_back(part.is_string() ? part.get<std::string>() : part.dump());
    return joined(parts, ",");
}

Value groupOf(std::string name, std::vector<Value> values) {
    return {.name = std::move(name), .parts = std::move(values)};
}

} // namespace

Json Adapter::answer(const std::string& command, const Json& arguments) {
    if (command == "initialize")
        return initialize(arguments);
    if (command == "launch")
        return launch(arguments);
    if (command == "setBreakpoints")
        return setBreakpoints(arguments);
    if (command == "threads")
        return threads();
    if (command == "stackTrace")
        return stackTrace(arguments);
    if (command == "scopes")
        return scopes(arguments);
    if (command == "variables")
        return variables(arguments);
    if (command == "evaluate")
        return evaluate(arguments);
    if (command == "source")
        return {
            {"content",
             replay().source().documents.at(arguments.at("sourceReference").get<std::size_t>() - 1).text}};
    if (command == "next" || command == "stepIn" || command == "stepOut")
        return move(arguments,
                    command == "next"     ? Stride::Over
                    : command == "stepIn" ? Stride::Into
                                          : Stride::Out,
                    Direction::Forwards);
    if (command == "stepBack")
        return move(arguments, Stride::Over, Direction::Backwards);
    if (command == "continue" || command == "reverseContinue")
        return run(arguments, command == "continue" ? Direction::Forwards : Direction::Backwards);
    if (command == "configurationDone" && !m_threads.empty())
        addEvent("stopped", {{"reason", "entry"}, {"threadId", 1}, {"allThreadsStopped", true}});
    else if (command == "terminate")
        addEvent("terminated");
    else if (command != "configurationDone" && command != "disconnect" && command != "pause" &&
             command != "setExceptionBreakpoints")
        throw Error(excerpt(command) + " is not a request that clscope answers");
    return Json::object();
}

void Adapter::addEvent(const char* name, Json body) {
    m_events.push_back({{"type", "event"}, {"event", name}, {"body", std::move(body)}});
}

void Adapter::say(const std::string& text) {
    if (!text.empty())
        addEvent("output", {{"category", "console"}, {"output", text}});
}

Replay& Adapter::replay() const {
    if (m_threads.empty())
        throw Error("nothing has been launched");
    return *m_replay;
}

Json Adapter::initialize(const Json& arguments) {
    m_firstLine = arguments.value("linesStartAt1", true) ? 1 : 0;
    return {{"supportsConfigurationDoneRequest", true},
            {"supportsStepBack", true},
            {"supportsEvaluateForHovers", true},
            {"supportsTerminateRequest", true}};
}

void Adapter::openAtValue(const Json& arguments) {
    using api::ObjectKind;
    const model::Model& model = m_debugger->model();
    const auto [key, kind] = arguments.contains("image") ? std::pair("image", ObjectKind::Image)
                             : arguments.contains("svm") ? std::pair("svm", ObjectKind::Svm)
                                                         : std::pair("buffer", ObjectKind::Buffer);
    if (!arguments.contains(key))
        throw Error(R"(an "element" needs a "buffer", an "image" or an "svm")");
    const model::ObjectId object = memoryNamed(model, kind, textIn(arguments[key]));
    const std::optional<model::Moment> moment =
        arguments.contains("launch") ? model::Moment{launchNamed(model, textIn(arguments["launch"])), true}
                                     : lastMeasuredMoment(model, object);
    if (!moment)
        throw Error("the session does not hold that memory; record with --contents");
    const Cell cell = cellOf(m_debugger->subject(), object, *moment, indicesIn(textIn(arguments["element"])),
                             arguments.value("field", ""));
    const Writer writer = writerOf(*m_debugger, cell);
    const Value value = valueOf(m_debugger->subject(), cell);
    const std::string story = fmt::format("{} = {} was written by {}. {}", value.name, value.text,
                                          describeWriter(model, writer), writer.note);
    if (!writer.trace)
        throw Error(std::string(trimmed(story)));
    say(story + '\n');
    m_replay = m_debugger->replayOf(writer.launch);
    m_threads = {{writer.trace, (*writer.trace)[writer.store.record].step}};
}

Json Adapter::launch(const Json& arguments) {
    if (!arguments.contains("program") || (!arguments.contains("launch") && !arguments.contains("element")))
        throw Error(
            R"(the configuration needs a "program", which is a session or an experiment, and a "launch" or an "element")");
    m_threads.clear();
    m_replay.reset();
    const std::filesystem::path file =
        std::filesystem::path(arguments.value("cwd", "")) / textIn(arguments["program"]);
    m_debugger.emplace(
        loadSubject(file, arguments.value("device", ""), arguments.value("timeout", 0.0), m_neverStopped),
        m_neverStopped);
    if (arguments.contains("element")) {
        openAtValue(arguments);
    } else {
        m_replay = m_debugger->replayOf(launchNamed(m_debugger->model(), textIn(arguments["launch"])));
        const Grid& grid = m_replay->launch().grid;
        std::vector<Position> chosen;
        for (const Json& item : arguments.contains("items")
                                    ? arguments["items"]
                                    : Json::array({arguments.value("item", Json(grid.offset))}))
            chosen.push_back(positionAt(*m_replay, grid.itemNamed(textIn(item)), 0));
        m_threads = std::move(chosen);
    }
    say(textOf(replay().launch().grid, replay().endlessLoops()) +
        replay().describe(m_threads.front().trace->verdict()) + '\n');
    addEvent("initialized");
    return Json::object();
}

Json Adapter::sourceOf(const Document& document) const {
    if (!document.path.empty())
        return {{"name", document.title()}, {"path", document.path}};
    return {{"name", document.name.empty() ? replay().launch().kernel + ".cl" : document.title()},
            {"sourceReference", &document - replay().source().documents.data() + 1}};
}

Json Adapter::setBreakpoints(const Json& arguments) {
    const Json& source = arguments.at("source");
    const std::vector<Document>& documents = replay().source().documents;
    const auto document = std::ranges::find_if(documents, [&](const Document& each) {
        std::error_code ignored;
        return source.value("sourceReference", 0) == &each - documents.data() + 1 ||
               std::filesystem::equivalent(each.path, source.value("path", ""), ignored);
    });
    Json answers = Json::array();
    std::vector<std::uint32_t> lines;
    for (const Json& breakpoint : arguments.value("breakpoints", Json::array())) {
        const std::vector<std::uint32_t> own =
            document == documents.end() ? std::vector<std::uint32_t>()
                                        : linesAt(m_threads.front().trace->tables(), document->name,
                                                  breakpoint.at("line").get<int>() + 1 - m_firstLine);
        lines.insert(lines.end(), own.begin(), own.end());
        Json& answer =
            answers.emplace_back(Json{{"verified", !own.empty()}, {"line", breakpoint.at("line")}});
        if (own.empty())
            answer["message"] = "The kernel has no statement there.";
    }
    if (document != documents.end())
        m_breakpoints[document->name] = std::move(lines);
    return {{"breakpoints", answers}};
}

Json Adapter::threads() const {
    Json all = Json::array();
    for (const Position& position : m_threads)
        all.push_back({{"id", all.size() + 1},
                       {"name", "work-item " + replay().launch().grid.nameOf(position.trace->item())}});
    return {{"threads", all}};
}

std::size_t Adapter::threadIn(const Json& arguments) const {
    const std::size_t thread = arguments.at("threadId").get<std::size_t>() - 1;
    if (thread >= m_threads.size())
        throw Error("there is no such work-item");
    return thread;
}

Json Adapter::stackTrace(const Json& arguments) {
    const std::size_t thread = threadIn(arguments);
    const Trace& trace = *m_threads[thread].trace;
    Json frames = Json::array();
    for (const std::size_t record : stackAt(trace, m_threads[thread].step)) {
        m_frames.emplace_back(thread, record);
        frames.push_back({{"id", m_frames.size()},
                          {"name", trace.tables().functions[trace.pointOf(record).function]},
                          {"source", sourceOf(replay().source().document(trace.lineOf(record).file))},
                          {"line", trace.lineOf(record).number - 1 + m_firstLine},
                          {"column", 1}});
    }
    return {{"stackFrames", frames}, {"totalFrames", frames.size()}};
}

std::vector<Value> Adapter::variablesOf(const Json& arguments) const {
    const std::size_t frame = arguments.value("frameId", m_frames.size()) - 1;
    if (frame >= m_frames.size())
        throw Error("there is no such frame");
    const auto [thread, record] = m_frames[frame];
    const Position& position = m_threads[thread];
    // A function has its parameters as it is entered.
    const std::size_t end = position.point().kind == Point::Kind::Entry ? position.trace->endOf(position.step)
                                                                        : position.record();
    std::vector<Value> values;
    for (const std::uint32_t variable : variablesAt(*position.trace, record))
        values.push_back(variableBefore(*position.trace, variable, end));
    return values;
}

std::size_t Adapter::referenceTo(const Value& value) {
    if (value.parts.empty())
        return 0;
    m_values.push_back(value);
    return m_values.size();
}

Json Adapter::scopes(const Json& arguments) {
    std::vector<Value> groups{groupOf("Variables", variablesOf(arguments))};
    const Position& position = m_threads[m_frames[arguments.value("frameId", m_frames.size()) - 1].first];
    Step step = stepOf(*position.trace, position.step);
    step.stores.insert(step.stores.end(), step.sets.begin(), step.sets.end());
    groups.push_back(groupOf("This step reads", step.loads));
    groups.push_back(groupOf("This step writes", step.stores));
    try {
        Value& local = groups.emplace_back(groupOf("Local memory", {}));
        for (const LocalObject& object :
             localMemoryAt(replay(), positionAt(replay(), position.trace->item(),
                                                std::max<std::uint64_t>(position.step, 1) - 1)))
            local.parts.push_back(valueOf(object.name, object.layout, object.bytes, object.isSet));
    } catch (const Error& error) {
        groups.back().parts = {{.name = "not known", .text = error.what()}};
    }
    Json all = Json::array();
    for (const Value& group : groups)
        if (!group.parts.empty())
            all.push_back(
                {{"name", group.name}, {"variablesReference", referenceTo(group)}, {"expensive", false}});
    return {{"scopes", all}};
}

Json Adapter::variables(const Json& arguments) {
    const std::size_t reference = arguments.at("variablesReference").get<std::size_t>() - 1;
    if (reference >= m_values.size())
        throw Error("that value is of an earlier step");
    Json all = Json::array();
    for (const Value& part : m_values[reference].parts)
        all.push_back({{"name", part.name.substr(part.name.starts_with('.') ? 1 : 0)},
                       {"value", part.text},
                       {"type", part.type},
                       {"variablesReference", referenceTo(part)}});
    return {{"variables", all}};
}

Json Adapter::evaluate(const Json& arguments) {
    const std::string expression(trimmed(arguments.at("expression").get<std::string>()));
    const Value all = groupOf("", variablesOf(arguments));
    const Value* found = &all;
    for (std::string_view rest = expression; !rest.empty();) {
        const auto part = std::ranges::find_if(found->parts, [&](const Value& each) {
            return rest == each.name || rest.starts_with(each.name + '.') ||
                   rest.starts_with(each.name + '[');
        });
        if (part == found->parts.end())
            throw Error(
                excerpt(expression) +
                " is no variable, element or field here; for other expressions, use clscope debug --watch");
        found = &*part;
        rest.remove_prefix(part->name.size());
    }
    return {{"result", found->text}, {"type", found->type}, {"variablesReference", referenceTo(*found)}};
}

void Adapter::stopAt(std::size_t thread, Position position, const char* reason) {
    if (position.step == m_threads[thread].step)
        say(position.step == 0 ? "This is the work-item's first step.\n"
                               : "This is the work-item's last step.\n");
    m_threads[thread] = std::move(position);
    m_frames.clear();
    m_values.clear();
    addEvent("stopped", {{"reason", reason}, {"threadId", thread + 1}, {"allThreadsStopped", true}});
}

Json Adapter::move(const Json& arguments, Stride stride, Direction direction) {
    const std::size_t thread = threadIn(arguments);
    stopAt(thread, moved(replay(), m_threads[thread], stride, direction), "step");
    return Json::object();
}

Json Adapter::run(const Json& arguments, Direction direction) {
    const std::size_t thread = threadIn(arguments);
    const Position& from = m_threads[thread];
    std::vector<std::uint32_t> lines;
    for (const auto& [file, own] : m_breakpoints)
        lines.insert(lines.end(), own.begin(), own.end());
    // It stops at the end, and does not end there, so that the user can go back.
    if (const std::optional<Position> found = runTo(replay(), from, lines, direction))
        stopAt(thread, *found, "breakpoint");
    else
        stopAt(thread,
               positionAt(replay(), from.trace->item(),
                          direction == Direction::Forwards ? from.trace->steps() - 1 : 0),
               "step");
    return {{"allThreadsContinued", false}};
}

} // namespace clscope::debug::dap
