#include "core/findings/endings.h"
#include "core/findings/inspection.h"
#include "core/findings/regions.h"

namespace clscope::findings {

void findUnusedBuffers(Inspection& inspection) {
    struct Unused {
        bool churned = false;
        CallId first;
        std::uint64_t count = 0;
        std::uint64_t bytes = 0;
    };
    const Model& model = inspection.model;
    const HiddenAccess hidden(model);
    std::map<Site, Unused> sites;
    for (const ObjectId id : model.objects.ids()) {
        const model::Object& object = model[id];
        if (!object.ownsMemory() || object.touched)
            continue;
        const auto [site, isNew] = sites.try_emplace(inspection.siteOf(object.createdBy));
        Unused& unused = site->second;
        if (isNew)
            unused.churned = inspection.found(Rule::ObjectChurn, object.createdBy);
        if (unused.churned || hidden.reaches(id) || inspection.hasUnseenCommands(model.processOf(id)) ||
            (object.state() != model::State::Destroyed && !inspection.ranToItsEnd(model.processOf(id))))
            continue;
        unused.first = std::min(unused.first, object.createdBy);
        ++unused.count;
        unused.bytes += object.size;
    }
    for (const auto& [site, unused] : sites) {
        constexpr std::uint64_t leastBytes = 1 << 20;
        if (unused.bytes < leastBytes || inspection.probes.isTrialMemory(model[unused.first].subject))
            continue;
        // A program that gave up early may have been about to use it.
        if (const ProcessId process = model.processOf(unused.first);
            crashSignalOf(model, process) != 0 || exitStatusOf(model, process).value_or(0) != 0)
            continue;
        Finding& finding = *inspection.add(Rule::UnusedBuffer, Severity::Note, unused.first);
        finding.count = unused.count;
        finding.tellsCount = true;
        finding.message =
            (finding.count == 1
                 ? capitalized(nameOf(model, finding.object)) + " was"
                 : fmt::format("{} ({} in all) were", counted(finding.count, nounOf(model, finding.object)),
                               formatBytes(unused.bytes))) +
            " never touched by any command, so a driver that allocates lazily may have set no memory aside.";
        finding.advice =
            "Most drivers allocate on first use, not at creation: that is when memory use grows, and "
            "when running out of it shows. Remove the allocation, or fill it to commit the memory.";
    }
}

} // namespace clscope::findings
