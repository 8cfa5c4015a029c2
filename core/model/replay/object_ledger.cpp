#include "core/model/replay/object_ledger.h"

#include "core/api/names.h"
#include "core/model/details.h"

#include <bit>

namespace clscope::model {
namespace {

using api::ObjectKind;

/// Keeps sums of sizes from overflowing, whatever a file holds.
constexpr std::uint64_t largestObject = std::uint64_t{1} << 44;

} // namespace

ObjectId ObjectLedger::resolveOther(ProcessId process, CallId call, std::uint64_t address, ObjectKind kind) {
    if (address == 0)
        return {};
    if (const ObjectId known = find(process, address, kind)) {
        // A link's callback can get its program before the link has returned it.
        if (m_model[known].destroyedAt == never || (!m_model[process].untraced.creates(kind) &&
                                                    m_model[call].function != api::Function::buildCallback))
            [[likely]]
            return known;
    } else {
        // A live handle of the wrong kind is a mistake worth naming.
        for (std::size_t other = 0; other < api::objectKindCount; ++other)
            if (const ObjectId id = find(process, address, static_cast<ObjectKind>(other)))
                if (m_model[id].destroyedAt == never && m_model[id].origin == Origin::Created)
                    return id;
    }
    const bool isRoot = kind == ObjectKind::Platform || kind == ObjectKind::Device;
    return add(process, {.address = address,
                         .createdBy = call,
                         .kind = kind,
                         .origin = isRoot ? Origin::Root : Origin::Unknown});
}

ObjectId ObjectLedger::findAllocation(ProcessId process, std::uint64_t address) {
    if (process.index() >= m_processes.size())
        return {};
    const auto& allocations = m_processes[process.index()].allocations;
    const auto after = allocations.upper_bound(address);
    if (after == allocations.begin())
        return {};
    const auto [start, id] = *std::prev(after);
    return address - start < m_model[id].size ? id : ObjectId();
}

ObjectId ObjectLedger::findByDeviceAddress(ProcessId process, std::uint64_t address) const {
    auto after = m_deviceAddresses.upper_bound({process, address});
    if (after == m_deviceAddresses.begin() || (--after)->first.first != process)
        return {};
    return address - after->first.second < m_model[after->second].size ? after->second : ObjectId();
}

void ObjectLedger::setDeviceAddress(ProcessId process, ObjectId buffer, std::uint64_t address) {
    m_deviceAddresses.erase(
        m_deviceAddresses.lower_bound({process, address}),
        m_deviceAddresses.lower_bound({process, std::max(address, address + m_model[buffer].size)}));
    m_deviceAddresses[{process, address}] = buffer;
}

void ObjectLedger::addAllocation(ProcessId process, ObjectId id) {
    auto& allocations = m_processes[process.index()].allocations;
    const Object& object = m_model[id];
    if (const ObjectId overlapped = findAllocation(process, object.address))
        allocations.erase(m_model[overlapped].address);
    for (auto inside = allocations.lower_bound(object.address);
         inside != allocations.end() && inside->first - object.address < object.size;)
        inside = allocations.erase(inside);
    allocations[object.address] = id;
}

ObjectId ObjectLedger::add(ProcessId process, Object object) {
    if (const ObjectId previous = find(process, object.address, object.kind))
        destroy(previous);
    if (object.kind == ObjectKind::Queue && object.details == ~0U)
        object.details = static_cast<std::uint32_t>(m_model.queues.append({}));
    object.size = std::min(object.size, largestObject);
    ++m_version;
    object.number = ++m_numbers[static_cast<std::size_t>(object.kind)];
    const ObjectId id = m_model.objects.append(object);

    Addresses& addresses = addressesOf(process, object.kind);
    addresses.objects[object.address] = id;
    addresses.recentFor(object.address) = {object.address, id};
    if (object.kind == ObjectKind::Svm)
        addAllocation(process, id);
    if (object.origin == Origin::Created)
        count(id);
    return id;
}

void ObjectLedger::count(ObjectId id) {
    Object& object = m_model.objects[id];
    object.references = 1;
    hold(object.parent);
    hold(object.context);
    const auto kind = static_cast<std::size_t>(object.kind);
    KindTotals& totals = m_model.kinds[kind];
    ++totals.created;
    totals.alive.add(m_model.end, 1);
    if (object.ownsMemory())
        m_model.requestedBytes.add(m_model.end, static_cast<std::int64_t>(object.size));

    if (const auto lane = static_cast<std::size_t>(std::countr_one(m_busyLanes[kind]));
        lane < KindTotals::maxLanes) {
        m_busyLanes[kind] |= std::uint64_t{1} << lane;
        if (lane == totals.lanes.size())
            totals.lanes.emplace_back();
        totals.lanes[lane].append(id);
        object.lane = static_cast<std::uint8_t>(lane);
    }
}

void ObjectLedger::retain(ObjectId id) {
    Object& object = m_model.objects[id];
    if (object.origin == Origin::Created && object.destroyedAt == never && ++object.references > 0)
        object.releasedBy = {};
}

void ObjectLedger::release(ObjectId id, CallId call) {
    Object& object = m_model.objects[id];
    if (object.origin != Origin::Created || object.references == 0)
        return;
    if (--object.references > 0)
        return;
    object.releasedBy = call;
    ++m_version;
    if (object.holders == 0)
        destroy(id);
}

void ObjectLedger::destroy(ObjectId id) {
    // A chain of parents can be as long as a file makes it, so it is walked and not recursed.
    while (id && m_model[id].destroyedAt == never) {
        Object& object = m_model.objects[id];
        object.destroyedAt = m_model.end;
        ++m_version;
        object.references = 0;
        if (object.origin != Origin::Created)
            return;
        const auto kind = static_cast<std::size_t>(object.kind);
        m_model.kinds[kind].alive.add(m_model.end, -1);
        if (object.lane < KindTotals::maxLanes)
            m_busyLanes[kind] &= ~(std::uint64_t{1} << object.lane);
        if (object.ownsMemory()) {
            m_model.requestedBytes.add(m_model.end, -static_cast<std::int64_t>(object.size));
            if (object.touched)
                m_model.touchedBytes.add(m_model.end, -static_cast<std::int64_t>(object.size));
        }
        if (object.kind == ObjectKind::Context)
            for (const ObjectId device : contextOf(m_model, id).devices)
                letGo(device);
        if (object.kind == ObjectKind::CommandBuffer)
            for (const ObjectId kept : commandBufferOf(m_model, id).kept)
                letGo(kept);
        letGo(object.context);
        const ObjectId parent = object.parent;
        id = parent && --m_model.objects[parent].holders == 0 && m_model[parent].releasedBy ? parent
                                                                                            : ObjectId();
    }
}

void ObjectLedger::touch(ObjectId id) {
    for (; id && api::isMemory(m_model[id].kind) && !m_model[id].touched; id = m_model[id].parent) {
        Object& object = m_model.objects[id];
        if (object.destroyedAt != never)
            return;
        object.touched = true;
        if (object.ownsMemory())
            m_model.touchedBytes.add(m_model.end, static_cast<std::int64_t>(object.size));
    }
}

void ObjectLedger::resize(ObjectId id, std::uint64_t size) {
    Object& object = m_model.objects[id];
    if (object.size != 0 || object.touched || object.destroyedAt != never || !object.ownsMemory())
        return;
    object.size = std::min(size, largestObject);
    m_model.requestedBytes.add(m_model.end, static_cast<std::int64_t>(object.size));
}

} // namespace clscope::model
