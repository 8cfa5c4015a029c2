#include "core/findings/inspection.h"

namespace clscope::findings {

std::string_view nameOf(Severity severity) {
    constexpr std::array names{"note", "warning", "error"};
    return names[static_cast<std::size_t>(severity)];
}

Analysis analyze(const Model& model, const Policy& policy) {
    // The more specific of two rules runs first, and claims the calls that it explains.
    constexpr std::array rules{findUsesAfterRelease,
                               findOverReleases,
                               findContextMismatches,
                               findBuildFailures,
                               findOutOfBoundsWrites,
                               findReadOnlyWrites,
                               findChangedHostMemory,
                               findLostDevices,
                               findApiErrors,
                               findBlockedCalls,
                               findCrashes,
                               findLeaks,
                               findGrowth,
                               findResidentGrowth,
                               findOpenMappings,
                               findUsesWhileMapped,
                               findUnsynchronizedAccesses,
                               findUninitializedReads,
                               findObjectChurn,
                               findUnusedBuffers,
                               findRepeatedBuilds,
                               findTinyWorkGroups};
    Inspection inspection(model, policy);
    for (const auto rule : rules)
        rule(inspection);
    if (policy.maxMemory)
        findMemoryOverLimit(inspection, *policy.maxMemory);
    return std::move(inspection).conclude();
}

std::vector<Finding> analyze(const Model& model) {
    return analyze(model, {}).findings;
}

} // namespace clscope::findings
