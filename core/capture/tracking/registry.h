#pragma once

#include "core/api/untraced.h"
#include "core/capture/tracking/tracked.h"

#include <atomic>
#include <map>
#include <mutex>
#include <unordered_map>

namespace clscope::capture {

/// Which object each handle stands for, and whether it is still valid. The driver is never called under its
/// mutex, since a release can run the program's callbacks.
class Registry {
public:
    std::mutex mutex;

    /// For SVM, the allocation in which the address lies.
    TrackedPointer find(Word handle, ObjectKind kind);
    /// The first object that a parameter names.
    TrackedPointer objectOf(const Invocation& call, api::ParameterKey key);
    /// Adds all the objects that a parameter names.
    void addObjectsOf(const Invocation& call, std::size_t index, std::vector<TrackedPointer>& objects);
    bool isDead(const TrackedPointer& object);
    bool isHeld(const TrackedPointer& object);
    /// Whether kernels can write this host memory.
    bool isDeviceVisible(Word address, Word size);

    void add(const TrackedPointer& object);
    void forget(const TrackedPointer& object);
    void hold(const TrackedPointer& object);
    void letGo(const TrackedPointer& object);
    void letGo(std::span<const TrackedPointer> objects);

    /// The layer has failed in a call, and so may have missed a new object.
    void noteFailure() { m_hasFailed = true; }
    void noteUntraced(std::string_view function);
    api::UntracedEffects untraced();

private:
    using Leftovers = std::vector<std::shared_ptr<void>>;

    static Word keyOf(Word handle, ObjectKind kind);
    void settle(Tracked& object, Leftovers& leftovers);

    std::unordered_map<Word, TrackedPointer> m_handles;
    std::map<Word, TrackedPointer> m_allocations;
    std::multimap<Word, Tracked*> m_hostBacked;
    Word m_largestHostBacked = 0;
    api::UntracedEffects m_untraced;
    std::atomic<bool> m_hasFailed = false;
};

Registry& registry();

/// The objects that a call names outside its wait list. It notes in `tracked` whether any at all is
/// destroyed, and in `work` the memory that may be written.
std::vector<TrackedPointer> lookUpObjects(const Invocation& call, TrackedCall& tracked, Work* work = nullptr);

} // namespace clscope::capture
