#include "core/debug/explanation.h"

#include "core/api/meanings.h"
#include "core/model/arguments.h"
#include "core/model/describe.h"
#include "core/model/launch_numbers.h"
#include "core/model/sites.h"

#include <fmt/format.h>

#include <deque>
#include <filesystem>

namespace clscope::debug {
namespace {

constexpr std::size_t mostOrigins = 1024; ///< Of one value.
/// Each needs a trace. The others take no time.
constexpr std::size_t mostWorkItems = 256, mostValues = 8192;

std::string nameOfItem(const model::Model& model, model::CommandId launch, const Triple& item) {
    const model::Arguments call(model, launch);
    return Grid{.dimensions = std::clamp<std::size_t>(api::launchOf(call).global.size(), 1, 3)}.nameOf(item);
}

} // namespace

std::string placeOf(const twin::Line& line) {
    return line.file.empty()
               ? fmt::format("line {}", line.number)
               : fmt::format("{}:{}", std::filesystem::path(line.file).filename().string(), line.number);
}

std::string describeWriter(const model::Model& model, const Writer& writer) {
    switch (writer.kind) {
    case Writer::Kind::WorkItem:
        return fmt::format("work-item {} in launch {} of '{}', at {}",
                           nameOfItem(model, writer.launch, writer.trace->item()),
                           formatCount(launchNumberOf(model, writer.launch)), nameOf(model, writer.launch),
                           placeOf(writer.trace->lineOf(writer.store.record)));
    case Writer::Kind::Host:
    case Writer::Kind::Copy: {
        const model::Frame* site = siteOf(model, writer.call);
        return fmt::format("{}{}", model[writer.call].signature().name,
                           site ? " at " + model::placeOf(*site) : "");
    }
    case Writer::Kind::Source: return "the kernel's source, as a constant";
    case Writer::Kind::Nothing: return "nothing";
    case Writer::Kind::Unknown: break;
    }
    return "something that is not known";
}

Explained explain(Debugger& debugger, const Cell& cell, std::uint64_t depth) {
    Explained explained{{valueOf(debugger.subject(), cell), writerOf(debugger, cell)}};
    std::size_t workItems = 0, values = 0;
    for (std::deque<std::pair<Explanation*, std::uint64_t>> open{{&explained.root, 0}}; !open.empty();
         open.pop_front()) {
        const auto [node, level] = open.front();
        Writer& writer = node->writer;
        node->description = describeWriter(debugger.model(), writer);
        const SharedTrace trace = std::exchange(writer.trace, nullptr);
        if (trace && (explained.remark.empty() || writer.verdict > explained.verdict))
            explained.remark = debugger.replayOf(writer.launch)->describe(writer.verdict);
        explained.verdict = std::max(explained.verdict, writer.verdict);

        Loads behind;
        if (trace) {
            node->item = trace->item();
            node->step = (*trace)[writer.store.record].step;
            node->line = trace->lineOf(writer.store.record);
            const Value stored = valueOf(*trace, writer.store.record, writer.store.part);
            if (writer.verdict >= Verdict::Rounded && stored.text != node->value.text &&
                stored.type == node->value.type)
                node->replayed = stored;
            behind = loadsBehind(*trace, writer.store, mostOrigins);
        }
        if (writer.kind != Writer::Kind::Copy)
            writer.source.reset();
        const bool hasRoom = level < depth && workItems < mostWorkItems && values < mostValues;
        node->isCut =
            behind.isCut || (!hasRoom && (writer.source || !behind.loads.empty() || !behind.unset.empty()));
        if (!hasRoom)
            continue;
        if (writer.source)
            node->origins.push_back(
                {valueOf(debugger.subject(), *writer.source), writerOf(debugger, *writer.source)});
        for (const Use& use : behind.unset)
            if (Value unset = unsetValueOf(*trace, use.unset, use.part); std::ranges::none_of(
                    node->origins, [&](const Explanation& each) { return each.value.name == unset.name; }))
                node->origins.push_back({std::move(unset), {.kind = Writer::Kind::Nothing}});
        for (const Use& load : behind.loads) {
            if (workItems >= mostWorkItems) {
                node->isCut = true;
                break;
            }
            Value loaded = loadedValueOf(*trace, load);
            // An asynchronous copy does not show what it moves, but that is the value which it is the origin
            // of.
            if (trace->pointOf(load.record).kind == Point::Kind::Copy)
                loaded.name = std::exchange(loaded, node->value).name;
            node->origins.push_back({std::move(loaded), writerOf(debugger, writer.launch, *trace, load)});
            workItems += node->origins.back().writer.trace ? 1 : 0;
        }
        values += node->origins.size();
        for (Explanation& origin : node->origins)
            open.emplace_back(&origin, level + 1);
    }
    return explained;
}

} // namespace clscope::debug
