#include "core/capture/sanitizer/quarantine.h"

#include "core/capture/process_state.h"
#include "core/capture/sanitizer/guards.h"
#include "core/capture/spare_memory.h"
#include "core/capture/thread_log.h"
#include "core/capture/tracking/registry.h"

#include <deque>
#include <unordered_set>

namespace clscope::capture {
namespace {

constexpr Word quarantineBytes = 128 << 20;

struct HeldRelease {
    TrackedPointer object;
    Function function;
    Target target;
    std::array<Word, 2> arguments;
    Word weight;
};

/// The part of an object for which the program has set one.
struct DestructorCallback {};

/// Guarded by the registry's mutex.
struct Quarantine {
    std::deque<HeldRelease> held;
    Word bytes = 0;
    /// Objects with a destructor callback that the program has released, and whose callback has yet to come.
    std::unordered_set<const Tracked*> awaited;
};

/// What keeping an object is taken to cost. Even the smallest counts, so that their number is bounded too.
Word weightOf(const Tracked& object) {
    constexpr Word smallest = 16 << 10;
    switch (object.kind) {
    case ObjectKind::Context: return 32 << 20;
    case ObjectKind::Queue:
    case ObjectKind::Program: return 2 << 20;
    case ObjectKind::Kernel: return 256 << 10;
    default:
        return std::max(object.parent ? object.parent->size : object.size + guardsOf(object).rear, smallest);
    }
}

template <typename Predicate>
bool anyOfLineage(const Tracked* object, Predicate predicate) {
    return object &&
           (predicate(*object) || anyOfLineage(object->parent.get(), predicate) ||
            anyOfLineage(object->queue.get(), predicate) || anyOfLineage(object->context.get(), predicate));
}

/// In some drivers an event keeps its command's memory objects, a kernel its arguments, and a queue its
/// events.
bool mayKeepOthers(const Tracked& object) {
    return object.kind == ObjectKind::Event || object.kind == ObjectKind::Kernel ||
           object.kind == ObjectKind::Queue;
}

/// A program may count on a destructor callback, and frees a buffer's host memory once it has released it.
bool mayBeKept(const Quarantine& quarantine, const Tracked& object, Word spare) {
    if (object.kind == ObjectKind::Svm &&
        (object.createdBy != Function::clSVMAlloc || !object.context || object.context->references == 0))
        return false;
    if (object.kind == ObjectKind::CommandBuffer || (mayKeepOthers(object) && !quarantine.awaited.empty()))
        return false;
    const Word weight = weightOf(object);
    return weight <= quarantineBytes / 2 && std::min(quarantine.bytes + weight, quarantineBytes) <= spare &&
           !anyOfLineage(&object, [](const Tracked& kept) {
               return kept.parts.find<DestructorCallback>() || kept.hostPointer != 0;
           });
}

/// Passes on the releases for which `leaves` holds, and then the oldest until the rest fit. Never from a
/// callback, unless the program is itself releasing there what they would keep.
template <typename Predicate>
void evict(Predicate leaves, bool searches) {
    auto& quarantine = processState<Quarantine>();
    std::vector<HeldRelease> leaving;
    const auto take = [&](const HeldRelease& release) {
        quarantine.bytes -= release.weight;
        if (std::exchange(release.object->quarantined, false))
            leaving.push_back(release);
        return true;
    };
    {
        const std::lock_guard lock(registry().mutex);
        if (searches)
            std::erase_if(quarantine.held,
                          [&](const HeldRelease& one) { return leaves(*one.object) && take(one); });
        for (; quarantine.bytes > quarantineBytes && ThreadLog::current().callbackDepth == 0;
             quarantine.held.pop_front())
            take(quarantine.held.front());
    }
    for (HeldRelease& release : leaving)
        Invocation(release.function, release.arguments.data(), release.target).callTarget();
}

bool descendsFrom(const Tracked& kept, const Tracked& object) {
    return anyOfLineage(&kept, [&object](const Tracked& other) { return &other == &object; });
}

} // namespace

void evictAround(const Tracked& object) {
    evict([&object](const Tracked& kept) { return descendsFrom(kept, object); }, true);
}

void releaseOrQuarantine(Invocation& call) {
    const TrackedPointer& object = call.tracked->subject;
    if (!object)
        return call.proceed();
    const Substitution paddedStart(call, Meaning::Memory, object->handle - guardsOf(*object).front,
                                   object->kind == ObjectKind::Svm);

    auto& quarantine = processState<Quarantine>();
    const Word spare = spareMemory();
    std::unique_lock lock(registry().mutex);
    const bool isLast = object->references == 0 && !object->quarantined;
    const bool keeps = isLast && mayBeKept(quarantine, *object, spare);
    const bool awaited = isLast && object->parts.find<DestructorCallback>();
    if (keeps) {
        object->quarantined = true;
        quarantine.bytes += weightOf(*object);
        quarantine.held.push_back({object,
                                   call.function,
                                   call.target(),
                                   {call.number(std::size_t{0}), call.number(std::size_t{1})},
                                   weightOf(*object)});
    }
    if (awaited)
        quarantine.awaited.insert(object.get());
    lock.unlock();

    // Releasing a queue flushes it, and the driver may not see this release as the last.
    if (isLast && object->kind == ObjectKind::Queue)
        driver.clFlush(fromWord<cl_command_queue>(object->handle));
    // A context's SVM is freed through it, and does not keep it.
    const bool endsContext = isLast && !keeps && object->kind == ObjectKind::Context;
    evict(
        [&](const Tracked& kept) { return (awaited && mayKeepOthers(kept)) || descendsFrom(kept, *object); },
        awaited || endsContext);
    if (keeps)
        call.conclude(CL_SUCCESS);
    else
        call.proceed();
}

void retainOrRevive(Invocation& call) {
    std::unique_lock lock(registry().mutex);
    // The driver never saw the last release of a quarantined object, so it must not see this retain either.
    if (call.tracked->subject && std::exchange(call.tracked->subject->quarantined, false))
        return call.conclude(CL_SUCCESS);
    lock.unlock();
    call.proceed();
}

void exemptFromQuarantine(Invocation& call) {
    if (const TrackedPointer& object = call.tracked->subject) {
        object->parts.made<DestructorCallback>();
        evictAround(*object);
    }
    call.proceed();
}

void noteDestruction(const TrackedPointer& object) {
    const std::lock_guard lock(registry().mutex);
    processState<Quarantine>().awaited.erase(object.get());
}

} // namespace clscope::capture
