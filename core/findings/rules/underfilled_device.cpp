#include "core/api/opencl.h"
#include "core/findings/costs.h"
#include "core/model/statistics.h"
#include "core/query/occupancy.h"

namespace clscope::findings {
namespace {

twin::Filling fillingOn(const Model& model, ObjectId queue) {
    const model::DeviceDetails& device = deviceOf(model, queueOf(model, queue).device);
    return {.computeUnits = static_cast<std::uint32_t>(device.number(CL_DEVICE_MAX_COMPUTE_UNITS)),
            .isGpu = (device.number(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0};
}

/// Whether commands of another lane of the device ran beside it, which may have used the rest.
bool ranBesideOthers(const Model& model, CommandId id) {
    const model::Command& command = model[id];
    const Nanoseconds middle = command.start + command.duration.ns() / 2;
    const ObjectId device = queueOf(model, command.queue).device;
    for (std::size_t row = 0; row < model.queues.size(); ++row) {
        for (const model::Column<CommandId>& lane : model.queues[row].lanes) {
            const std::size_t next =
                lane.partitionPoint([&](CommandId other) { return model[other].end() <= middle; });
            if (model.queues[row].device == device && next < lane.size() && lane[next] != id &&
                model[lane[next]].launch && model[lane[next]].start <= middle)
                return true;
        }
    }
    return false;
}

} // namespace

void findUnderfilledDevices(Inspection& inspection) {
    // A short launch is mostly the cost of starting it, however many groups it has.
    constexpr Nanoseconds longEnough = 50'000;
    constexpr double shareOfRun = 0.05;
    struct Launches {
        CommandId longest;
        twin::Filling filling;
        std::uint64_t count = 0;
        Nanoseconds time = 0;
        Nanoseconds unused = 0;
    };
    const Model& model = inspection.model;
    std::map<std::pair<Site, model::KernelId>, Launches> sites;
    std::unordered_map<ObjectId, twin::Filling> queues;
    for (const CommandId id : model.commands.ids()) {
        const model::Command& command = model[id];
        if (!command.launch || !command.hasTimes() || command.duration.ns() < longEnough ||
            isInstrumented(model, id))
            continue;
        if (!queues.contains(command.queue))
            queues[command.queue] = fillingOn(model, command.queue);
        twin::Filling filling = queues[command.queue];
        filling.workItems = model[command.launch].workItems;
        filling.groupItems = model[command.launch].groupItems;
        const double filled = query::filledShareOf(filling);
        if (filled > query::underfilledShare || ranBesideOthers(model, id))
            continue;
        Launches& launches = sites[{inspection.siteOf(command.call), model[command.launch].kernel}];
        if (!launches.longest || command.duration.ns() > model[launches.longest].duration.ns()) {
            launches.longest = id;
            launches.filling = filling;
        }
        ++launches.count;
        launches.time += command.duration.ns();
        launches.unused +=
            static_cast<Nanoseconds>(static_cast<double>(command.duration.ns()) * (1 - filled));
    }
    for (const auto& [site, launches] : sites) {
        Finding* finding = isWorthTelling(model, launches.unused, shareOfRun)
                               ? inspection.add(Rule::UnderfilledDevice, Severity::Note, launches.longest)
                               : nullptr;
        if (!finding)
            continue;
        finding->count = launches.count;
        finding->tellsCount = true;
        finding->cost = launches.unused;
        finding->message =
            fmt::format("Kernel '{}' has {}, so the others have nothing to do. {} took {}.",
                        model[site.second].name, query::describeFilling(launches.filling),
                        counted(launches.count, "such launch"), describeCost(model, launches.time));
        finding->advice = "A group runs on one compute unit, and a GPU wants several groups on each. Give "
                          "each work-item less "
                          "of the work and launch more of them, use smaller groups, or do several small jobs "
                          "in one launch.";
    }
}

} // namespace clscope::findings
