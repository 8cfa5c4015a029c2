#pragma once

#include "core/model/model.h"

#include <unordered_map>

namespace clscope::findings {

/// What a program guarantees about the order of its commands, whatever their timing happened to be.
///
/// One command precedes another through a graph (wait lists, in-order queues, barriers, markers, sync points
/// and semaphores) or through the host: the program learnt that the first was over before it let the second
/// start. Locks between threads can't be seen, so what one thread has learnt counts as known to all of them.
class Ordering {
public:
    explicit Ordering(const model::Model& model);

    /// When the program first knew that it was over: from a wait, a blocking call, a query or a callback.
    Nanoseconds knownOverAt(model::CommandId command) const { return m_knownOver[command.index()]; }
    /// When it was enqueued, or later when the last user event ahead of it was set.
    Nanoseconds earliestStart(model::CommandId command) const { return m_earliestStart[command.index()]; }
    /// The user event, never set, that holds up the command or is the event itself; or none.
    model::ObjectId unsetGateOf(model::CommandId command) const;
    model::ObjectId unsetGateOf(model::ObjectId event) const;

    /// Whether the queue alone puts `later` after `earlier`.
    bool queuedBehind(model::CommandId earlier, model::CommandId later) const;
    /// Whether one of the two is over before the other starts. `follower`, if there is one, is known to come
    /// after `earlier`, and shortens the search. A search that grows too long answers yes.
    bool ordered(model::CommandId earlier, model::CommandId later, model::CommandId follower) const;
    std::uint64_t abandonedSearches() const { return m_abandonedSearches; }

private:
    struct Queue;
    struct Replay;
    struct Gate {
        model::CommandId command;
        model::ObjectId userEvent;
    };

    void enqueue(model::CommandId id, Queue& queue, Replay& replay, std::vector<Gate>& gates);
    void orderWithinReplay(model::CommandId id, Replay& replay);
    void orderBySemaphores(model::CommandId id);
    void finish(model::CallId id, Queue& queue);
    void observe(model::CallId id);
    void learn(model::CommandId command, Nanoseconds time);
    void allowForSkips();
    void propagate(const std::vector<Gate>& gates);
    std::span<const model::CommandId> dependenciesOf(model::CommandId command) const;

    const model::Model& m_model;
    std::vector<model::CommandId> m_dependencies;
    std::vector<std::size_t> m_dependenciesEnd; ///< Where each command's part of m_dependencies ends.
    std::vector<bool> m_waitsForAll;            ///< For all that its queue got before it.
    std::vector<Nanoseconds> m_knownOver;
    std::vector<Nanoseconds> m_earliestStart;
    std::unordered_map<model::ObjectId, Nanoseconds> m_userEventSetAt;
    std::unordered_map<model::CommandId, model::ObjectId> m_unsetGates;
    std::map<model::ObjectId, model::CommandId> m_signals; ///< By semaphore, those that no wait has taken.
    mutable std::uint64_t m_abandonedSearches = 0;

    // Scratch space of ordered().
    mutable std::vector<model::CommandId> m_toVisit;
    mutable std::vector<std::uint32_t> m_visitedIn;
    mutable std::uint32_t m_search = 0;
};

} // namespace clscope::findings
