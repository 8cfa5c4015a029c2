#pragma once

#include "core/api/names.h"
#include "core/model/model.h"

#include <unordered_map>

namespace clscope::model {

/// Which object each address stands for right now, and who keeps each object alive.
class ObjectLedger {
public:
    explicit ObjectLedger(Model& model) : m_model(model) {}

    /// The latest object of that kind at the address, destroyed or not.
    ObjectId find(ProcessId process, std::uint64_t address, api::ObjectKind kind) {
        Addresses& addresses = addressesOf(process, kind);
        Addresses::Recent& recent = addresses.recentFor(address);
        if (recent.address != address) [[unlikely]] {
            const auto found = addresses.objects.find(address);
            recent = {address, found == addresses.objects.end() ? ObjectId() : found->second};
        }
        return recent.object;
    }
    /// Like find(), but a handle that was never seen becomes a root or unknown object. None for a null
    /// handle.
    ObjectId resolve(ProcessId process, CallId call, std::uint64_t address, api::ObjectKind kind) {
        const ObjectId known = address != 0 ? find(process, address, kind) : ObjectId();
        return known && m_model[known].destroyedAt == never ? known
                                                            : resolveOther(process, call, address, kind);
    }
    /// The latest SVM allocation that holds the address, destroyed or not.
    ObjectId findAllocation(ProcessId process, std::uint64_t address);
    /// The latest buffer that has the address on its device.
    ObjectId findByDeviceAddress(ProcessId process, std::uint64_t address) const;
    void setDeviceAddress(ProcessId process, ObjectId buffer, std::uint64_t address);

    /// Takes `address`, `size`, `createdBy`, `parent`, `context`, `flags`, `details`, `kind` and `origin`.
    ObjectId add(ProcessId process, Object object);
    void retain(ObjectId id);
    void release(ObjectId id, CallId call);
    void hold(ObjectId id) {
        if (id)
            ++m_model.objects[id].holders;
    }
    void letGo(ObjectId id) {
        if (id && --m_model.objects[id].holders == 0 && m_model[id].releasedBy)
            destroy(id);
    }
    /// For when the driver shows that it is gone, whatever the model thought.
    void destroy(ObjectId id);
    /// Changes whenever an object is added, let go of or destroyed.
    std::uint64_t version() const { return m_version; }
    void touch(ObjectId id);
    void resize(ObjectId id, std::uint64_t size);

private:
    struct Addresses {
        std::unordered_map<std::uint64_t, ObjectId> objects;
        struct Recent {
            std::uint64_t address = 0;
            ObjectId object;
        };
        std::vector<Recent>
            recent; ///< In front of `objects`, whose lookup takes a division and two pointers.

        Recent& recentFor(std::uint64_t address) {
            constexpr int bits = 9;
            if (recent.empty()) [[unlikely]]
                recent.resize(1 << bits);
            return recent[address * 0x9e37'79b9'7f4a'7c15 >> (64 - bits)];
        }
    };
    /// Each kind of handle has its own addresses, so a stale buffer does not pass for the event that has its
    /// memory now.
    struct ProcessAddresses {
        std::array<Addresses, api::objectKindCount> handles;
        std::map<std::uint64_t, ObjectId> allocations;
    };

    Addresses& addressesOf(ProcessId process, api::ObjectKind kind) {
        if (process.index() >= m_processes.size()) [[unlikely]]
            m_processes.resize(process.index() + 1);
        return m_processes[process.index()].handles[static_cast<std::size_t>(handleKind(kind))];
    }
    ObjectId resolveOther(ProcessId process, CallId call, std::uint64_t address, api::ObjectKind kind);
    void addAllocation(ProcessId process, ObjectId id);
    void count(ObjectId id);

    Model& m_model;
    std::uint64_t m_version = 0;
    std::vector<ProcessAddresses> m_processes;
    std::map<std::pair<ProcessId, std::uint64_t>, ObjectId> m_deviceAddresses;
    std::array<std::uint32_t, api::objectKindCount> m_numbers{};
    std::array<std::uint64_t, api::objectKindCount> m_busyLanes{};
};

} // namespace clscope::model
