#include "core/model/lanes.h"

#include "core/api/opencl.h"
#include "core/model/arguments.h"
#include "core/model/details.h"

namespace clscope::model {

std::optional<std::size_t> laneOf(const Model& model, CommandId command) {
    if (!model[command].hasTimes())
        return std::nullopt;
    const Nanoseconds start = model[command].start;
    const auto& lanes = queueOf(model, model[command].queue).lanes;
    for (std::size_t index = 0; index < lanes.size(); ++index) {
        const Column<CommandId>& lane = lanes[index];
        std::size_t row = lane.partitionPoint([&](CommandId other) { return model[other].start < start; });
        for (; row < lane.size() && model[lane[row]].start == start; ++row)
            if (lane[row] == command)
                return index;
    }
    return std::nullopt;
}

Nanoseconds timingCostOf(const Model& model, const Command& command) {
    const bool askedForTimes = command.event && (model[command.queue].flags & CL_QUEUE_PROFILING_ENABLE) != 0;
    return command.measured() && !askedForTimes ? queueOf(model, command.queue).timingCost : 0;
}

std::vector<CommandId> awaitedBy(const Model& model, CallId call) {
    std::vector<CommandId> commands;
    if (!model[call].signature().has(Meaning::WaitList))
        return commands;
    for (const ObjectId event : Arguments(model, call).waitList())
        if (const CommandId command = commandOf(model, event))
            commands.push_back(command);
    return commands;
}

} // namespace clscope::model
