#include "core/api/opencl.h"
#include "core/findings/costs.h"
#include "core/findings/inspection.h"
#include "core/model/accesses.h"
#include "core/model/details.h"

#include <fmt/core.h>

/// The other half of small-transfers: large ones from ordinary memory, beside faster ones from pinned memory.
namespace clscope::findings {

namespace {

struct Throughput {
    CallId first;
    std::uint64_t count = 0;
    double bytes = 0;
    double time = 0;

    double rate() const { return bytes / time; } ///< In GB/s.
};

/// The mappings of buffers that the driver allocated on the host, by their addresses.
std::multimap<std::uint64_t, const model::Mapping*> pinnedMappings(const Model& model) {
    std::multimap<std::uint64_t, const model::Mapping*> pinned;
    for (const model::Mapping& mapping : model.mappings)
        if ((model[mapping.object].flags & CL_MEM_ALLOC_HOST_PTR) != 0)
            pinned.emplace(mapping.pointer, &mapping);
    return pinned;
}

/// Whether a transfer's host memory lies in one of the latest mappings that begin at or before it.
bool isPinned(const Model& model, const std::multimap<std::uint64_t, const model::Mapping*>& pinned,
              CommandId id, std::uint64_t pointer) {
    const auto after = pinned.upper_bound(pointer);
    if (after == pinned.begin())
        return false;
    const model::Mapping& mapping = *std::prev(after)->second;
    return pointer < mapping.pointer + transferBytes(model, mapping.map) &&
           model.processOf(mapping.object) == model.processOf(model[id].call);
}

} // namespace

void findPageableTransfers(Inspection& inspection) {
    constexpr std::uint64_t largeBytes = 256 << 10; // Below this, latency blurs a rate.
    constexpr double farSlower = 1.5;
    using Route = std::pair<ObjectId, api::CommandKind>; ///< A device and a direction.
    const Model& model = inspection.model;
    const auto pinned = pinnedMappings(model);
    if (pinned.empty())
        return;
    CallLines lines(model);
    std::map<Route, Throughput> fast;
    std::map<std::pair<CallLine, Route>, Throughput> sites;
    for (const CommandId id : model.commands.ids()) {
        const model::Command& command = model[id];
        const HostTransfer transfer =
            command.measured() && command.duration.ns() > 0 ? hostTransferOf(model, id) : HostTransfer();
        if (transfer.bytes < largeBytes)
            continue;
        const Route route(queueOf(model, command.queue).device, command.kind);
        Throughput& sum =
            isPinned(model, pinned, id, transfer.pointer) ? fast[route] : sites[{lines(command.call), route}];
        sum = {std::min(sum.first, command.call), sum.count + 1,
               sum.bytes + static_cast<double>(transfer.bytes),
               sum.time + static_cast<double>(command.duration.ns())};
    }
    for (const auto& [key, slow] : sites) {
        const Route& route = key.second;
        // Where the device shares the host's memory, a difference is the caches' doing.
        if (!fast.contains(route) || deviceOf(model, route.first).number(CL_DEVICE_HOST_UNIFIED_MEMORY) != 0)
            continue;
        const Throughput& best = fast[route];
        const auto excess = static_cast<Nanoseconds>(slow.time - slow.bytes / best.rate());
        if (best.rate() < farSlower * slow.rate() || !isWorthTelling(model, excess))
            continue;
        Finding& finding = addCostNote(inspection, Rule::SmallTransfers, slow.first, slow.count, excess);
        finding.message =
            fmt::format("{} of pageable memory ran at {:.1f} GB/s, where this device's pinned ones ran at "
                        "{:.1f} GB/s. The difference is {}.",
                        counted(slow.count, route.second == api::CommandKind::Read ? "read" : "write"),
                        slow.rate(), best.rate(), describeCost(model, excess));
        finding.advice = "Keep this data in pinned memory too: map a buffer that was created with "
                         "CL_MEM_ALLOC_HOST_PTR, and transfer from or to the mapped pointer.";
        finding.related.push_back({"a pinned transfer", best.first});
    }
}

} // namespace clscope::findings
