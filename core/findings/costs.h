#pragma once

#include "core/findings/inspection.h"
#include "core/query/places.h"

#include <unordered_map>

/// What the rules about speed share: how long things took, and whether that is worth a note.
namespace clscope::findings {

/// False when clscope's checks ran inside the program's calls and between its commands. Then only the device
/// times of commands are the program's to answer for.
bool hasOwnHostTimes(const Model& model);

/// Whether a cost is at least 2 ms, and at least `share` of the time from the first command to the last. That
/// is stricter than Inspection::matters(), since nearly every program waits and transfers a little too much.
bool isWorthTelling(const Model& model, Nanoseconds cost, double share = 0.01);

/// "41.2 ms, 12% of the run"; without the host's own times, "41.2 ms on the device".
std::string describeCost(const Model& model, Nanoseconds cost);

/// An OpenCL function on one line, whoever calls that: one edit there removes the cost for all callers.
using CallLine = std::pair<std::uint32_t, Function>;

class CallLines {
public:
    explicit CallLines(const Model& model) : m_model(model), m_lines(model) {}
    CallLine operator()(CallId call) { return {m_lines(call), Function(m_model[call].function)}; }

private:
    const Model& m_model;
    query::SiteLines m_lines;
};

/// Starts the note on a line, of which `first` is the first call.
Finding& addCostNote(Inspection& inspection, Rule rule, CallId first, std::uint64_t count, Nanoseconds cost);

/// The sum of some durations, of which not all may be known.
struct CostTally {
    std::uint64_t count = 0;
    std::uint64_t known = 0;
    Nanoseconds sum = 0;

    void add(std::optional<Nanoseconds> cost) {
        ++count;
        known += cost ? 1 : 0;
        sum += cost.value_or(0);
    }
    /// As describeCost(), with "at least" when some were not known.
    std::string describe(const Model& model) const {
        return (known < count ? "at least " : "") + describeCost(model, sum);
    }
};

/// Tells how long each command held up its queue. It must be shown every accepted command, in order.
class QueueClock {
public:
    explicit QueueClock(const Model& model) : m_model(model), m_hasOwnHostTimes(hasOwnHostTimes(model)) {}

    /// From its enqueue, or from the end of the command before it, to its own end or its blocking call's.
    /// Without device times that is known only for a blocking call on a queue that a blocking call had left
    /// empty. Without the host's own times it is the device time alone.
    std::optional<Nanoseconds> advance(CommandId command);

private:
    const Model& m_model;
    bool m_hasOwnHostTimes;
    std::unordered_map<ObjectId, CommandId> m_latest; ///< By queue.
};

/// A read or a write, as the host sees it.
struct HostTransfer {
    std::uint64_t pointer = 0; ///< Zero for any other command.
    std::uint64_t bytes = 0;
};

HostTransfer hostTransferOf(const Model& model, CommandId command);

/// The part of `small-transfers` that is about pageable memory.
void findPageableTransfers(Inspection& inspection);

} // namespace clscope::findings
