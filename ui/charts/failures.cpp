#include "ui/charts/failures.h"

#include "core/api/names.h"
#include "ui/charts/time_groups.h"

namespace clscope::ui {
using namespace model;

std::vector<FailureGroup> failuresIn(const Model& model, Nanoseconds from, Nanoseconds to, int columns) {
    std::vector<FailureGroup> groups;
    const auto add = [&](const auto& failures, auto callOf) {
        forEachTimeGroup(
            failures, [&](auto id) { return model[callOf(id)].start; }, from, to,
            (to - from) / std::max(columns, 1),
            [&](auto first, std::size_t count) { groups.push_back({callOf(first), count}); });
    };
    add(model.failedCalls, std::identity());
    add(model.failedCommands, [&](CommandId id) { return model[id].call; });
    return groups;
}

int errorOf(const Model& model, CallId call) {
    if (model[call].failed() || model[call].role() != api::Role::Enqueue || model.failedCommands.empty())
        return model[call].status;
    const CommandId command = model.commandOf(call);
    return command ? model[command].status : 0;
}

std::string describe(const Model& model, const FailureGroup& group) {
    const Call& call = model[group.first];
    return (call.failed() ? "" : "The command of ") + std::string(call.signature().name) + " failed with " +
           api::errorName(errorOf(model, group.first)) +
           (group.count > 1 ? ", and " + counted(group.count - 1, "more failure") + " here" : "");
}

} // namespace clscope::ui
