#include "core/model/replay/skip_notes.h"

#include "core/model/details.h"
#include "core/session/fields.h"
#include "core/session/skipped_launches.h"

namespace clscope::model {

void applySkippedLaunches(Model& model, CallReplay& replay, session::Words words) {
    if (!model.isSkipping())
        return;
    auto& launches = model.skips.back().launches;
    if (!launches)
        launches.emplace();
    for (const auto& [launched, times] : session::fieldsIn<session::SkippedLaunches>(words).counts) {
        if (!launched.kernel.empty()) {
            (*launches)[launched.kernel] += times;
        } else if (launched.process < model.processes.size()) {
            const ObjectId object = replay.objects().find(
                ProcessId(launched.process), launched.address,
                launched.isCommandBuffer ? api::ObjectKind::CommandBuffer : api::ObjectKind::Kernel);
            if (!launched.isCommandBuffer)
                (*launches)[kernelOf(model, object).name] += times;
            for (const RecordedCommand& command : commandBufferOf(model, object).commands)
                if (command.launch)
                    (*launches)[model[model[command.launch].kernel].name] += times;
        }
    }
}

void countLateMistake(Model& model) {
    if (!model.skips.empty())
        ++model.skips.back().mistakes;
}

} // namespace clscope::model
