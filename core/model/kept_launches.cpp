#include "core/model/kept_launches.h"

#include "core/model/accesses.h"
#include "core/model/describe.h"
#include "core/model/details.h"
#include "core/model/program_facts.h"
#include "core/model/versions.h"

namespace clscope::model {
namespace {

/// Gives an object whose bytes are missing, or none.
ObjectId addSnapshots(const Model& model, CapturedLaunch& kept) {
    kept.complete = model[model[kept.command].call].returned;
    for (const MemoryAccess& access : accessesOf(model, kept.command)) {
        const VersionId before = versionBefore(model, kept.command, access.object);
        const StoredBytes *input = storedBytesOf(model, before),
                          *output = storedBytesOf(model, outputOf(model, kept.command, access.object));
        if (!input || model[before].isPart)
            return access.object;
        kept.complete &= output || !api::writes(access.access);
        if (std::ranges::count(kept.snapshots, access.object, &Snapshot::object) == 0)
            kept.snapshots.push_back({access.object, *input, output ? *output : StoredBytes()});
    }
    return {};
}

} // namespace

std::optional<CapturedLaunch> keptLaunchOf(const Model& model, CommandId launch) {
    const auto captured = std::ranges::find(model.capturedLaunches, launch, &CapturedLaunch::command);
    const bool isChosen = captured != model.capturedLaunches.end();
    if (isChosen && (captured->number == 0 || !captured->refusal.empty()))
        return *captured;
    const Command& command = model[launch];
    if ((!isChosen && (!model.recording.contents || command.skipped)) || !command.launch ||
        !model[command.launch].kernel || command.recorded)
        return std::nullopt;
    CapturedLaunch kept = isChosen ? *captured : CapturedLaunch{.command = launch};
    if (const ObjectId missing = addSnapshots(model, kept)) {
        kept.refusal = "what " + nameOf(model, missing) + " held before it could not be measured";
        return isChosen ? std::optional(kept) : std::nullopt;
    }
    if (const twin::Facts* facts =
            recordedFactsOf(model, model[command.launch].kernelObject, queueOf(model, command.queue).device))
        kept.includes = facts->includes;
    return kept;
}

} // namespace clscope::model
