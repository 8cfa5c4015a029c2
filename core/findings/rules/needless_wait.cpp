#include "core/api/opencl.h"
#include "core/findings/costs.h"
#include "core/findings/inspection.h"
#include "core/model/arguments.h"
#include "core/model/details.h"
#include "core/model/lanes.h"
#include "core/model/sites.h"
#include "core/model/skips.h"

#include <fmt/core.h>

#include <utility>

/// A wait is needless when the next thing on its in-order queue is another command, and nothing that it
/// waited for could be seen by the host or by another queue.
namespace clscope::findings {

namespace {

constexpr std::uint64_t fewestNeedlessWaits = 20;

template <typename Visit>
void forEachMemoryOf(const Model& model, CommandId id, Visit visit) {
    const model::Command& command = model[id];
    const auto offer = [&](ObjectId object) {
        if (object && api::isMemory(model[object].kind))
            visit(placementOf(model, object).root);
    };
    if (command.launch) {
        const model::Launch& launch = model[command.launch];
        for (std::uint32_t index = 0; index < launch.bindingCount; ++index)
            offer(model.bindings[launch.firstBinding + index].object);
    } else {
        for (const ObjectId object : model::Arguments(model, id).namedObjects())
            offer(object);
    }
}

/// Marks the memory that something besides one queue may look at: the host directly, OpenGL, or a second
/// queue.
std::vector<bool> findSharedMemory(const Model& model) {
    std::vector<bool> shared(model.objects.size());
    for (const ObjectId id : model.objects.ids()) {
        const model::Object& object = model[id];
        shared[id.index()] = api::isMemory(object.kind) &&
                             (object.kind == ObjectKind::Svm || (object.flags & CL_MEM_USE_HOST_PTR) != 0 ||
                              object.origin != model::Origin::Created);
    }
    for (const model::Mapping& mapping : model.mappings)
        if (!mapping.unmap)
            shared[placementOf(model, mapping.object).root.index()] = true;
    if (model.queues.size() < 2)
        return shared;
    std::vector<ObjectId> queueOfMemory(model.objects.size());
    for (const CommandId id : model.commands.ids())
        forEachMemoryOf(model, id, [&](ObjectId memory) {
            ObjectId& queue = queueOfMemory[memory.index()];
            shared[memory.index()] = shared[memory.index()] || (queue && queue != model[id].queue);
            queue = model[id].queue;
        });
    return shared;
}

class WaitSearch {
public:
    struct Waits {
        CallId first;
        CallId next; ///< The enqueue that followed the first.
        CostTally stalls;
        Nanoseconds inCalls = 0;
    };

    explicit WaitSearch(const Model& model)
        : m_model(model), m_lines(model), m_shared(findSharedMemory(m_model)),
          m_waitOfThread(m_model.threads.size()) {}

    std::map<CallLine, Waits> run() && {
        std::size_t row = 0;
        for (const CallId id : m_model.calls.ids()) {
            for (; row < m_model.commands.size() && m_model[CommandId(row)].call == id; ++row)
                if (m_model[CommandId(row)].accepted)
                    noteCommand(CommandId(row));
            const model::Call& call = m_model[id];
            if (call.role() == api::Role::Wait && call.returned && !call.failed() &&
                !isBindingsOwn(m_model, id))
                noteWait(id);
            else if (QueueState* queue = m_waitOfThread[call.thread.index()]; queue && usesResults(id))
                queue->wait = {};
        }
        return std::move(m_sites);
    }

private:
    struct QueueState {
        CommandId latest;
        bool observable = false; ///< A command since the last wait has an effect outside the queue.
        bool empty = true;       ///< The host has waited for `latest`, so another wait costs nothing.
        CallId wait;             ///< A wait since `latest` that has had no use so far.
    };

    /// Asking about an event is a use. So is releasing memory, since the wait then bounds how much is in use.
    bool usesResults(CallId id) const {
        const model::Call& call = m_model[id];
        const ObjectKind kind = call.subject ? m_model[call.subject].kind : ObjectKind::Platform;
        if (call.role() == api::Role::Query)
            return kind == ObjectKind::Event;
        return call.role() == api::Role::Release && api::isMemory(kind) &&
               m_model[call.subject].releasedBy == id;
    }

    bool isObservable(CommandId id) const {
        const model::Command& command = m_model[id];
        using enum api::CommandKind;
        if (command.kind != Kernel && command.kind != Copy && command.kind != Fill &&
            command.kind != Marker && command.kind != Barrier && command.kind != Unmap &&
            command.kind != CommandBuffer)
            return true;
        bool observable = false;
        forEachMemoryOf(m_model, id, [&](ObjectId memory) { observable |= m_shared[memory.index()]; });
        return observable;
    }

    void noteCommand(CommandId id) {
        const model::Command& command = m_model[id];
        QueueState& queue = m_queues[command.queue];
        if (queue.wait && !skipsBetween(m_model, m_model[queue.latest].call, command.call))
            count(queue.wait, m_model[queue.latest], command);
        const bool blocking = m_model[command.call].blocking;
        queue = {.latest = id,
                 .observable = !blocking && (queue.observable || isObservable(id)),
                 .empty = blocking};
    }

    void noteWait(CallId id) {
        const model::Call& call = m_model[id];
        ObjectId queueId = call.subject;
        if (call.function != Function::clFinish) {
            // A wait for an earlier command leaves the device busy, and one for several queues joins them.
            const std::vector<CommandId> awaited = awaitedBy(m_model, id);
            if (awaited.empty())
                return;
            queueId = m_model[awaited.front()].queue;
            if (std::ranges::max(awaited) != m_queues[queueId].latest ||
                std::ranges::any_of(awaited,
                                    [&](CommandId other) { return m_model[other].queue != queueId; }))
                return;
        }
        QueueState& queue = m_queues[queueId];
        const bool observable = std::exchange(queue.observable, false);
        if (std::exchange(queue.empty, true) || observable || !m_model[queueId].isInOrder())
            return;
        queue.wait = id;
        m_waitOfThread[call.thread.index()] = &queue;
    }

    /// The device stood still while the host woke up, and again until the next command had started.
    void count(CallId wait, const model::Command& before, const model::Command& after) {
        // A command that takes longer than this to start is waiting for a compilation or a dependency.
        constexpr Nanoseconds longestLatency = 5'000'000;
        Waits& waits = m_sites[m_lines(wait)];
        if (!waits.first)
            waits = {wait, after.call};
        waits.inCalls += m_model[wait].duration.ns();
        if (!before.hasTimes() || !after.hasTimes())
            return waits.stalls.add(std::nullopt);
        const Nanoseconds waking =
            std::min(m_model.endOf(wait), after.start) - std::max(before.end(), m_model[wait].start);
        const Nanoseconds starting = after.start - std::max(m_model[after.call].start, m_model.endOf(wait)) -
                                     timingCostOf(m_model, after);
        waits.stalls.add(std::max<Nanoseconds>(waking, 0) +
                         (starting > 0 && starting < longestLatency ? starting : 0));
    }

    const Model& m_model;
    CallLines m_lines;
    std::vector<bool> m_shared;
    std::unordered_map<ObjectId, QueueState> m_queues;
    std::vector<QueueState*> m_waitOfThread;
    std::map<CallLine, Waits> m_sites;
};

} // namespace

void findNeedlessWaits(Inspection& inspection) {
    const Model& model = inspection.model;
    const auto countOf = [&](Function function) {
        return model.callsByFunction[static_cast<std::size_t>(function)];
    };
    if (countOf(Function::clFinish) + countOf(Function::clWaitForEvents) < fewestNeedlessWaits ||
        !hasOwnHostTimes(model))
        return;
    for (const auto& [site, waits] : WaitSearch(model).run()) {
        // Without device times, only waits that are too short to be the device's work tell anything.
        constexpr Nanoseconds mostlyLatency = 100'000;
        const CostTally& stalls = waits.stalls;
        const bool timed = stalls.known * 2 > stalls.count;
        const bool brief = waits.inCalls < mostlyLatency * static_cast<Nanoseconds>(stalls.count);
        const Nanoseconds cost = timed ? stalls.sum : brief ? waits.inCalls : 0;
        if (stalls.count < fewestNeedlessWaits || !isWorthTelling(model, cost) ||
            inspection.hasUnseenCommands(model.processOf(waits.first)))
            continue;
        Finding& finding = addCostNote(inspection, Rule::NeedlessWait, waits.first, stalls.count, cost);
        finding.message = fmt::format(
            "{} here were followed by more work for the same queue, with no result used in between. {}.",
            counted(stalls.count, "wait"),
            timed ? "They left the device idle for " + stalls.describe(model)
                  : "The host spent " + describeCost(model, cost) + ", in them");
        finding.advice = "An in-order queue runs its commands in order by itself. Unless this wait is there "
                         "to time the work, remove it, and wait once where the host needs a result.";
        finding.related.push_back({"the next command is enqueued here", waits.next});
    }
}

} // namespace clscope::findings
