#pragma once

#include "core/capture/invocation.h"

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace clscope::capture::sanitizer {

using api::ObjectKind;

/// One reference of the layer's own to an event, shared by whatever waits for it.
using SharedEvent = std::shared_ptr<_cl_event>;

/// Where bytes are on the device: in a buffer, or at an SVM address.
struct Storage {
    cl_mem buffer = nullptr;
    Word offset = 0; ///< The address, without a buffer.

    Storage operator+(Word bytes) const { return {buffer, offset + bytes}; }
    Storage operator-(Word bytes) const { return {buffer, offset - bytes}; }
};

/// Commands that may be writing a memory object. Comparing its contents before and after a launch proves
/// something only while no other command can run beside that launch.
struct Writers {
    int inFlight = 0;
    cl_command_queue queue = nullptr; ///< Of the latest.
    bool unordered = false;           ///< Those in flight may run side by side.
    unsigned epoch = 0;               ///< Counts those that may have run beside their predecessor.
};

struct Tracked;
using TrackedPointer = std::shared_ptr<Tracked>;

struct KernelArgument {
    TrackedPointer object;
    bool isPlainValue = false;
    bool writable = true;
    Word elementBytes = 1;
};

/// An object that the program created. All but its constants are guarded by the registry's mutex.
struct Tracked {
    ObjectKind kind{};
    Word handle = 0;
    TrackedPointer context;
    TrackedPointer parent;
    TrackedPointer queue; ///< An event's, which it does not keep valid.

    int references = 1;       ///< The program's.
    int holders = 0;          ///< Children, commands in flight and callbacks to come.
    bool quarantined = false; ///< The program's last release has not been passed on.
    bool settled = false;     ///< It has died, and let go of what it held.
    bool gone = false;        ///< The driver has its last release, and may use the address again.
    bool hasDestructorCallback = false;

    Word size = 0;
    cl_mem_flags flags = 0; ///< For a queue, its properties.
    Word origin = 0;        ///< In its parent.
    Word hostPointer = 0;
    Word rearGuard = 0;         ///< Zero when it has no guard zones.
    cl_mem padded = nullptr;    ///< The larger buffer that a guarded one is a sub-buffer of.
    bool retainsParent = false; ///< The driver does not know them as parent and child.
    int mappings = 0;
    Writers writers;
    std::unordered_set<Word> checkedLaunches;

    std::string kernelName;
    std::vector<KernelArgument> arguments;
    std::weak_ptr<_cl_event> ownReference;

    bool dead() const { return references == 0 && holders == 0; }
    Tracked& root() { return parent && api::isMemory(kind) ? parent->root() : *this; }
    Storage storage() const;
    /// Whether the host may read its storage(). A padded buffer has none of the program's limits.
    bool hostMayRead() const { return padded || !(flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)); }
};

inline constexpr Word frontGuard = 4096; ///< A multiple of every device's alignment for sub-buffers.

/// Which handles are still valid, and the quarantine that keeps the addresses of released ones from being
/// reused. The driver is never called under its mutex, since a release can run the program's callbacks.
class Registry {
public:
    std::mutex mutex;

    TrackedPointer find(Word handle, ObjectKind kind);
    /// Those of a call's parameter that name objects.
    std::vector<TrackedPointer> objectsOf(const Invocation& call, std::size_t index);
    bool isDead(const TrackedPointer& object);
    bool isHeld(const TrackedPointer& object);
    /// Whether kernels can write this host memory.
    bool isDeviceVisible(Word address, Word size);

    void add(const TrackedPointer& object);
    void forget(const TrackedPointer& object);
    void retain(Invocation& call, const TrackedPointer& object);
    /// False when the program has no reference left to release.
    bool release(const TrackedPointer& object);
    void hold(const TrackedPointer& object);
    void letGo(const TrackedPointer& object);

    /// Passes on the releases of whatever would show in the object's count, or keep it from being rebuilt or
    /// deleted.
    void evictAround(const TrackedPointer& object);
    void expectUnseen(std::string_view extension);

    /// Takes up to `wanted` bytes for a guard zone from what a device can spare.
    Word reserveGuard(Word wanted, Word deviceBytes);
    void returnGuard(Word bytes);

private:
    /// Calls to make once the mutex is unlocked.
    using Releases = std::vector<std::tuple<ObjectKind, Word, Word>>;

    static Word keyOf(Word handle, ObjectKind kind);
    static void passOn(const Releases& releases);
    static void releaseHandle(const Tracked& object, Releases& releases);
    void settle(Tracked& object, Releases& releases);
    void evict(Tracked& object, Releases& releases);
    void evictAround(const Tracked& object, Releases& releases);

    std::unordered_map<Word, TrackedPointer> m_handles;
    std::map<Word, TrackedPointer> m_allocations;
    std::multimap<Word, Tracked*> m_hostBacked;
    std::deque<TrackedPointer> m_quarantine;
    Word m_quarantinedBytes = 0;
    Word m_guardBytes = 0;
    std::array<bool, api::objectKindCount> m_mayBeUnseen{};
};

Registry& registry();

} // namespace clscope::capture::sanitizer
