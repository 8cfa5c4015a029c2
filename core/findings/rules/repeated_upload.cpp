#include "core/findings/costs.h"
#include "core/model/accesses.h"
#include "core/model/versions.h"

#include <unordered_set>

namespace clscope::findings {
namespace {

/// The uploads of one line whose bytes had been sent before.
struct Resent {
    CallId first;
    CallId original;
    ObjectId object;
    bool toOneObject = true;
    bool throughMap = false; ///< Then the host's copying into the mapping is not in the cost.
    std::uint64_t bytes = 0;
    CostTally cost;
};

/// A mapping that can be read too may have been made only for that, and says nothing about sending.
bool isUpload(const Model& model, model::CommandId command) {
    const auto ended = model.unmappings.find(command);
    return model[command].kind == api::CommandKind::Write ||
           (ended != model.unmappings.end() && !(model.mappings[ended->second].flags & CL_MAP_READ));
}

void describeResent(Inspection& inspection, const Resent& resent) {
    const Model& model = inspection.model;
    Finding& finding =
        addCostNote(inspection, Rule::RepeatedUpload, resent.first, resent.cost.count, resent.cost.sum);
    finding.object = resent.object;
    const std::string cost = ", which took " + resent.cost.describe(model) +
                             (resent.throughMap ? ", apart from the host's writing to the mapping" : "");
    finding.message =
        fmt::format("{} sent bytes that had been sent before, {} to {}: {} in all{}.",
                    functionOf(model, resent.first), counted(resent.cost.count, "time"),
                    resent.toOneObject ? nameOf(model, resent.object) : "different memory objects",
                    formatBytes(resent.bytes), resent.cost.known > 0 ? cost : "");
    finding.advice = "Upload them once and keep the buffer. If a kernel changes it, reset it on the device "
                     "with clEnqueueFillBuffer, or with clEnqueueCopyBuffer from a buffer that stays.";
    finding.related.push_back({"first sent here", resent.original});
}

} // namespace

void findRepeatedUploads(Inspection& inspection) {
    const Model& model = inspection.model;
    constexpr std::uint64_t fewestRepeats = 4, muchData = 64 << 20;
    CallLines lines(model);
    std::map<CallLine, Resent> sites;
    std::map<std::pair<ObjectId, std::uint64_t>, CallId> sent; // By context and hash.
    // Uploading what the device computed is a round trip, which another rule reports.
    std::unordered_set<std::uint64_t> computed;
    for (const model::VersionId id : model.contents.versions.ids()) {
        const model::Version& version = model[id];
        const model::Command& command = model[version.command];
        const model::Object& object = model[version.object];
        const std::uint64_t hash = version.statistics.hash;
        const bool isWrite = !version.isInput && isUpload(model, version.command) &&
                             transferBytes(model, version.command) == version.size;
        const bool isInitial = version.isInput && (object.flags & CL_MEM_COPY_HOST_PTR) &&
                               object.ownsMemory() && historyOf(model, version.object).front() == id &&
                               !lastWriterOf(model, id) && !mayBeFromSkip(model, id, {});
        if (command.launch && !version.isInput && !sent.contains({object.context, hash}))
            computed.insert(hash);
        if (!version.isKnown || (!isWrite && !isInitial) || computed.contains(hash))
            continue;
        const CallId call = isWrite ? command.call : object.createdBy;
        const auto [original, isNew] = sent.try_emplace({object.context, hash}, call);
        if (isNew)
            continue;
        Resent& resent =
            sites.try_emplace(lines(call), Resent{call, original->second, version.object}).first->second;
        resent.toOneObject &= resent.object == version.object;
        resent.throughMap |= command.kind == api::CommandKind::Unmap;
        resent.bytes += version.size;
        resent.cost.add(isInitial            ? model[call].duration.ns()
                        : command.hasTimes() ? std::optional(command.duration.ns())
                                             : std::nullopt);
    }
    for (const auto& [line, resent] : sites)
        if (resent.cost.count >= fewestRepeats &&
            (resent.bytes >= muchData || isWorthTelling(model, resent.cost.sum)))
            describeResent(inspection, resent);
}

} // namespace clscope::findings
