#include "core/findings/inspection.h"
#include "core/findings/ordering.h"
#include "core/findings/regions.h"

#include <utility>

namespace clscope::findings {
namespace {

/// An access that later commands may still conflict with.
struct Pending {
    CommandId command;
    model::MemoryAccess access;
    /// For a few queues, the latest command known to come after this one.
    std::array<CommandId, 4> followers;
};

struct Race {
    CommandId earlier;
    model::MemoryAccess first;
    model::MemoryAccess second;
    Severity severity = Severity::Note;
};

/// With one in-order queue in each context, nothing can race.
bool hasConcurrentQueues(const Model& model) {
    std::unordered_map<ObjectId, ObjectId> queueOfContext;
    ObjectId previous;
    for (const CommandId id : model.commands.ids()) {
        const ObjectId queue = model[id].queue;
        if (!queue || queue == std::exchange(previous, queue))
            continue;
        if ((model[queue].flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0 ||
            queueOfContext.try_emplace(model[queue].context, queue).first->second != queue)
            return true;
    }
    return false;
}

class RaceSearch {
public:
    RaceSearch(const Model& model, const Ordering& ordering) : m_model(model), m_ordering(ordering) {}

    /// Remembers the access, and replaces `worst` with any worse race that it has with an earlier one.
    void add(CommandId command, const model::MemoryAccess& access, std::optional<Race>& worst) {
        constexpr std::size_t maxPending = 128;
        std::vector<Pending>& pending = m_pending[access.root];
        const Nanoseconds now = m_model[m_model[command].call].start;
        auto kept = pending.begin();
        for (Pending& earlier : pending) {
            if (m_ordering.knownOverAt(earlier.command) <= now)
                continue;
            const bool conflicts = earlier.command != command &&
                                   (writes(access.access) || writes(earlier.access.access)) &&
                                   overlap(access.region, earlier.access.region);
            if (conflicts && !follows(earlier, command)) {
                const Race race{earlier.command, earlier.access, access,
                                severityOf(earlier, command, access)};
                if (!worst || race.severity >= worst->severity)
                    worst = race;
            }
            if (!((conflicts || m_ordering.queuedBehind(earlier.command, command)) &&
                  supersedes(access, earlier.access)))
                *kept++ = earlier;
        }
        pending.erase(kept, pending.end());
        m_forgotten += pending.size() == maxPending;
        if (pending.size() == maxPending) // Writes are fewer than reads, and conflict with more.
            pending.erase(std::ranges::min_element(pending, {},
                                                   [](const Pending& p) { return writes(p.access.access); }));
        pending.push_back({command, access, {}});
    }

    std::uint64_t forgotten() const { return m_forgotten; }

private:
    bool follows(Pending& earlier, CommandId command) const {
        CommandId& follower =
            earlier.followers[m_model[m_model[command].queue].number % earlier.followers.size()];
        if (!m_ordering.ordered(earlier.command, command, follower))
            return false;
        if (m_ordering.knownOverAt(command) > m_ordering.earliestStart(earlier.command))
            follower = command;
        return true;
    }

    /// Whether whatever conflicts with `earlier` conflicts as badly with `later`.
    static bool supersedes(const model::MemoryAccess& later, const model::MemoryAccess& earlier) {
        const auto weight = [](const model::MemoryAccess& access) {
            return std::pair(writes(access.access) ? 1 + int(access.certain) : 0, access.kernelArgument < 0);
        };
        return weight(later).first >= weight(earlier).first &&
               weight(later).second >= weight(earlier).second && covers(later.region, earlier.region);
    }

    Severity severityOf(const Pending& earlier, CommandId command, const model::MemoryAccess& access) const {
        const auto surelyWrites = [](const model::MemoryAccess& a) { return a.certain && writes(a.access); };
        const bool twoKernels = m_model[earlier.command].launch && m_model[command].launch;
        return twoKernels && !surelyWrites(earlier.access) && !surelyWrites(access) ? Severity::Note
                                                                                    : Severity::Warning;
    }

    const Model& m_model;
    const Ordering& m_ordering;
    std::unordered_map<ObjectId, std::vector<Pending>> m_pending;
    std::uint64_t m_forgotten = 0;
};

void reportRace(Inspection& inspection, CommandId later, const Race& race) {
    const Model& model = inspection.model;
    Finding* finding = race.severity == Severity::Note
                           ? inspection.add(Rule::Unsynchronized, race.severity, later)
                           : inspection.claim(Rule::Unsynchronized, race.severity, later);
    if (!finding)
        return;
    const ObjectId queue = model[later].queue, otherQueue = model[race.earlier].queue;
    finding->message = fmt::format(
        "{} on {} {} {}, and nothing orders it after {} on {}, which {} the same bytes.",
        capitalized(actorOf(model, later)), nameOf(model, queue), verbOf(race.second),
        reachedObject(model, later, race.second.object, race.second.kernelArgument),
        actorOf(model, race.earlier),
        queue == otherQueue ? "the same out-of-order queue" : nameOf(model, otherQueue), verbOf(race.first));
    finding->advice =
        fmt::format("Put the earlier command's event in this one's wait list, or {}.",
                    queue == otherQueue ? "enqueue a barrier between them"
                                        : "call clFinish on its queue first; clFlush does not wait");
    if (model[later].call == model[race.earlier].call)
        finding->advice =
            "Put the earlier command's sync point in this one's wait list, or record a barrier between them.";
    if (!race.first.certain || !race.second.certain)
        finding->advice +=
            " If a kernel only reads the buffer, make its parameter const; if it uses only a part, "
            "pass a sub-buffer.";
    finding->object = race.second.object;
    finding->related.push_back({"earlier command enqueued here", model[race.earlier].call});
    if (model[race.earlier].recorded)
        finding->related.push_back({"earlier command recorded here", definitionOf(model, race.earlier)});
}

} // namespace

void findUnsynchronizedAccesses(Inspection& inspection) {
    const Model& model = inspection.model;
    if (!hasConcurrentQueues(model))
        return;
    RaceSearch search(model, inspection.ordering());
    AccessReader accesses(model);
    for (const CommandId id : model.commands.ids()) {
        const CallId call = model[id].call;
        if (!model[id].accepted || !model[id].queue || inspection.hasUnseenCommands(model.processOf(call)))
            continue;
        std::optional<Race> worst;
        for (const model::MemoryAccess& access : accesses.of(id))
            if (access.access != api::Access::None && model[access.root].kind != ObjectKind::Pipe)
                search.add(id, access, worst);
        if (worst && !inspection.claimed(call))
            reportRace(inspection, id, *worst);
    }
    if (const std::uint64_t skipped = search.forgotten() + inspection.ordering().abandonedSearches())
        inspection.addGap(
            {"races-not-searched",
             skipped,
             fmt::format("{} not compared with all later ones, because more than 128 were unfinished "
                         "on one object or the chain of events was too long. Wait more often in a "
                         "run that is to be checked.",
                         counted(skipped, "access") + (skipped == 1 ? " was" : " were")),
             {Rule::Unsynchronized}});
}

} // namespace clscope::findings
