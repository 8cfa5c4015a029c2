#include "core/model/replay/skip_notes.h"

#include "core/model/arguments.h"
#include "core/model/details.h"
#include "core/session/fields.h"
#include "core/session/skipped_launches.h"

namespace clscope::model {
namespace {

/// With those that were being recorded as the skip began, whose arguments the recorder had not seen.
std::vector<LaunchId> launchesInBuffer(const Model& model, ObjectId buffer) {
    std::vector<LaunchId> launches;
    for (const RecordedCommand& command : commandBufferOf(model, buffer).commands)
        if (command.launch)
            launches.push_back(command.launch);
    for (const auto& [call, launch] : model.recordedLaunches)
        if (!model[call].returned && Arguments(model, call).object(api::Meaning::CommandBuffer) == buffer)
            launches.push_back(launch);
    return launches;
}

} // namespace

void applySkippedLaunches(Model& model, CallReplay& replay, session::Words words) {
    if (!model.isSkipping())
        return;
    auto& launches = model.skips.back().launches;
    if (!launches)
        launches.emplace();
    replay.storeOpenCalls();
    for (const auto& [launched, times] : session::fieldsIn<session::SkippedLaunches>(words).counts) {
        if (!launched.kernel.empty()) {
            (*launches)[launched.kernel] += times;
        } else if (launched.process < model.processes.size()) {
            const ObjectId object = replay.objects().find(
                ProcessId(launched.process), launched.address,
                launched.isCommandBuffer ? api::ObjectKind::CommandBuffer : api::ObjectKind::Kernel);
            if (!launched.isCommandBuffer)
                (*launches)[kernelOf(model, object).name] += times;
            else
                for (const LaunchId launch : launchesInBuffer(model, object))
                    (*launches)[model[model[launch].kernel].name] += times;
        }
    }
}

void countLateMistake(Model& model) {
    if (!model.skips.empty())
        ++model.skips.back().mistakes;
}

} // namespace clscope::model
