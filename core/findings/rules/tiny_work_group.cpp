#include "core/findings/inspection.h"
#include "core/model/statistics.h"

namespace clscope::findings {
namespace {

/// A launch of few work-items wastes little, and a kernel may allow no other size.
bool wastesLanes(const Model& model, const model::Launch& launch) {
    constexpr std::uint64_t farUnder = 4, minFullGroups = 4;
    if (launch.groupItems == 0 || !launch.kernel)
        return false;
    const model::Kernel& kernel = model[launch.kernel];
    return launch.groupItems <= kernel.preferredMultiple / farUnder &&
           launch.workItems >= kernel.preferredMultiple * minFullGroups &&
           kernel.maxGroupSize >= kernel.preferredMultiple;
}

} // namespace

void findTinyWorkGroups(Inspection& inspection) {
    struct Launches {
        CommandId first;
        std::uint64_t count = 0;
        std::uint64_t workItems = 0;
        Nanoseconds deviceTime = 0;
        std::uint64_t measured = 0;
    };
    const Model& model = inspection.model;
    std::map<std::pair<Site, model::KernelId>, Launches> sites;
    for (const CommandId id : model.commands.ids()) {
        const model::Command& command = model[id];
        if (!command.accepted || !command.launch || !wastesLanes(model, model[command.launch]))
            continue;
        Launches& launches = sites[{inspection.siteOf(command.call), model[command.launch].kernel}];
        launches.first = std::min(launches.first, id);
        ++launches.count;
        launches.workItems += model[command.launch].workItems;
        if (command.measured() && !isInstrumented(model, id)) {
            launches.deviceTime += command.duration.ns();
            ++launches.measured;
        }
    }
    for (const auto& [site, launches] : sites) {
        constexpr std::uint64_t manyItems = 1 << 16;
        if (launches.workItems < manyItems && !inspection.matters(launches.deviceTime))
            continue;
        Finding* finding = inspection.add(Rule::TinyWorkGroup, Severity::Note, launches.first);
        if (!finding)
            continue;
        finding->count = launches.count;
        const model::Launch& launch = model[model[launches.first].launch];
        const model::Kernel& kernel = model[launch.kernel];
        finding->message = fmt::format(
            "Kernel '{}' runs {} in groups of {}, far under the device's preferred multiple of {}{}.",
            kernel.name, counted(launch.workItems, "work-item"), launch.groupItems, kernel.preferredMultiple,
            launches.measured == 0
                ? ""
                : fmt::format("; {} took {} on the device", counted(launches.measured, "timed launch"),
                              formatDuration(launches.deviceTime)));
        finding->advice = fmt::format("Most of each compute unit sits idle. {} a multiple of {}.",
                                      kernel.requiredGroupSize[0] != 0
                                          ? "Change the kernel's reqd_work_group_size to"
                                          : "Pass NULL as the local size to let the driver choose, or use",
                                      kernel.preferredMultiple);
    }
}

} // namespace clscope::findings
