#include "core/findings/costs.h"
#include "core/findings/inspection.h"
#include "core/model/accesses.h"
#include "core/model/describe.h"

#include <fmt/core.h>

namespace clscope::findings {

namespace {

/// A read whose data is still in the host's memory, with no kernel launched since.
struct RecentRead {
    CommandId command;
    HostTransfer transfer;
    std::optional<Nanoseconds> cost;
};

struct RoundTrips {
    CommandId firstRead;
    CommandId firstWrite;
    std::uint64_t bytes = 0;
    CostTally transfers; ///< Two for each trip.
    std::vector<CallId> calls;
};

/// Whether no kernel has run since the command's buffer was made. Programs read and write such a buffer to
/// make the driver allocate it, and the time is the allocation's.
bool isNew(const Model& model, const model::Command& read, CallId lastLaunch) {
    const ObjectId buffer = model[read.call].subject;
    return !buffer || !lastLaunch || lastLaunch < model[buffer].createdBy;
}

/// Whether the thread ran its own code for too short a time between the two calls to work through the data.
bool isStraightBack(const Model& model, const RecentRead& read, CallId write) {
    constexpr std::uint32_t mostCallsBetween = 200;
    constexpr std::uint64_t page = 4096;
    // No core works through memory this fast, so a host that was quicker can't have changed all the data.
    constexpr std::uint64_t bytesInNanosecond = 64;
    const CallId from = model[read.command].call;
    if (write.index() - from.index() > mostCallsBetween)
        return false;
    Nanoseconds ownTime = model[write].start - model.endOf(from);
    for (std::uint32_t row = from.index() + 1; row < write.index(); ++row)
        if (const model::Call& call = model[CallId(row)];
            call.thread == model[write].thread && call.depth == model[write].depth)
            ownTime -= call.duration.ns();
    // An interpreter takes some tens of microseconds from one call to the next, and could change a few values
    // in that.
    const Nanoseconds slack = read.transfer.bytes < page ? 3'000 : 50'000;
    return ownTime <= slack + static_cast<Nanoseconds>(read.transfer.bytes / bytesInNanosecond);
}

void describeRoundTrips(Inspection& inspection, const RoundTrips& trips) {
    const Model& model = inspection.model;
    const CallId read = model[trips.firstRead].call;
    const CallId write = model[trips.firstWrite].call;
    const bool same = model[read].subject == model[write].subject;
    Finding& finding =
        addCostNote(inspection, Rule::RoundTrip, write, trips.transfers.count / 2, trips.transfers.sum);
    finding.message = fmt::format(
        "{} is read to the host and written straight {}, {}. Moving {} both ways took {}.",
        capitalized(nameOf(model, model[read].subject)),
        same ? "back" : "to " + nameOf(model, model[write].subject), counted(finding.count, "time"),
        formatBytes(trips.bytes), trips.transfers.describe(model));
    finding.advice =
        same ? "A buffer keeps its contents between kernels. Leave the data on the device, and read it only "
               "when the host needs it. If the host changes a few values, write only those."
             : "Copy it on the device (clEnqueueCopyBuffer), or swap the two buffers in the kernel's "
               "arguments.";
    finding.related.push_back({"read here", read});
    for (const CallId call : trips.calls)
        inspection.claim(call);
}

} // namespace

void findRoundTrips(Inspection& inspection) {
    constexpr std::size_t mostRecentReads = 16;
    constexpr std::uint64_t fewestTransfers = 6;
    const Model& model = inspection.model;
    std::vector<std::vector<RecentRead>> readsOfThread(model.threads.size());
    std::map<std::pair<CallLine, bool>, RoundTrips> sites;
    QueueClock clock(model);
    CallLines lines(model);
    CallId lastLaunch;
    for (const CommandId id : model.commands.ids()) {
        const model::Command& command = model[id];
        if (!command.accepted)
            continue;
        const std::optional<Nanoseconds> cost = clock.advance(id);
        std::vector<RecentRead>& reads = readsOfThread[model[command.call].thread.index()];
        if (command.launch) {
            reads.clear();
            lastLaunch = command.call;
        } else if (command.kind == api::CommandKind::Read && !isNew(model, command, lastLaunch)) {
            if (reads.size() == mostRecentReads)
                reads.erase(reads.begin());
            reads.push_back({id, hostTransferOf(model, id), cost});
        }
        if (command.kind != api::CommandKind::Write || reads.empty())
            continue;
        const HostTransfer written = hostTransferOf(model, id);
        const auto read = std::find_if(reads.rbegin(), reads.rend(), [&](const RecentRead& other) {
            return other.transfer.pointer == written.pointer;
        });
        if (read == reads.rend())
            continue;
        const ObjectId source = model[model[read->command].call].subject;
        const ObjectId target = model[command.call].subject;
        // Between contexts, the host is the only way.
        if (source && target && model[source].context == model[target].context &&
            written.bytes == read->transfer.bytes && isStraightBack(model, *read, command.call)) {
            const bool inPlace = source == target && accessesOf(model, id).at(0).region ==
                                                         accessesOf(model, read->command).at(0).region;
            if (inPlace || source != target) {
                RoundTrips& trips =
                    sites.try_emplace({lines(command.call), inPlace}, RoundTrips{read->command, id})
                        .first->second;
                trips.bytes += written.bytes;
                trips.transfers.add(read->cost);
                trips.transfers.add(cost);
                trips.calls.insert(trips.calls.end(), {model[read->command].call, command.call});
            }
        }
        reads.erase(std::next(read).base());
    }
    for (const auto& [site, trips] : sites)
        if (trips.transfers.count >= fewestTransfers && isWorthTelling(model, trips.transfers.sum))
            describeRoundTrips(inspection, trips);
}

} // namespace clscope::findings
