#include "core/capture/sanitizer/registry.h"

#include "core/api/names.h"
#include "core/capture/call_records.h"
#include "core/capture/process_state.h"

#include <algorithm>
#include <utility>

namespace clscope::capture::sanitizer {
namespace {

constexpr Word quarantineBytes = 256 << 20;

/// What keeping an object is taken to cost. Even the smallest counts, so that their number is bounded too.
Word weightOf(const Tracked& object) {
    constexpr Word smallest = 16 << 10;
    switch (object.kind) {
    case ObjectKind::Context: return 64 << 20;
    case ObjectKind::Queue:
    case ObjectKind::Program: return 2 << 20;
    case ObjectKind::Kernel: return 256 << 10;
    default: return std::max(object.parent ? object.parent->size : object.size + object.rearGuard, smallest);
    }
}

template <typename Predicate>
bool anyOfLineage(const Tracked* object, Predicate predicate) {
    return object &&
           (predicate(*object) || anyOfLineage(object->parent.get(), predicate) ||
            anyOfLineage(object->queue.get(), predicate) || anyOfLineage(object->context.get(), predicate));
}

/// A program may count on a destructor callback, and frees a buffer's host memory once it has released it.
bool mayBeKept(const Tracked& object) {
    const bool outlivesContext = object.kind == ObjectKind::Svm && object.context->references == 0;
    return settings.sanitize && !outlivesContext && weightOf(object) <= quarantineBytes / 2 &&
           !anyOfLineage(&object, [](const Tracked& kept) {
               return kept.hasDestructorCallback || kept.hostPointer != 0;
           });
}

} // namespace

Storage Tracked::storage() const {
    if (kind == ObjectKind::Svm)
        return {nullptr, handle};
    if (parent)
        return parent->storage() + origin;
    return padded ? Storage{padded, frontGuard} : Storage{fromWord<cl_mem>(handle), 0};
}

Registry& registry() {
    return processState<Registry>();
}

Word Registry::keyOf(Word handle, ObjectKind kind) {
    return handle << 4 | static_cast<Word>(api::handleKind(kind));
}

TrackedPointer Registry::find(Word handle, ObjectKind kind) {
    const std::lock_guard lock(mutex);
    TrackedPointer object;
    if (kind != ObjectKind::Svm) {
        if (const auto found = m_handles.find(keyOf(handle, kind)); found != m_handles.end())
            object = found->second;
    } else if (auto after = m_allocations.upper_bound(handle); after != m_allocations.begin()) {
        if (--after; handle - after->first < after->second->size)
            object = after->second;
    }
    const bool mayBeAnother =
        object && object->gone && (kind == ObjectKind::Svm || m_mayBeUnseen[static_cast<std::size_t>(kind)]);
    return mayBeAnother ? nullptr : object;
}

std::vector<TrackedPointer> Registry::objectsOf(const Invocation& call, std::size_t index) {
    using api::Type;
    const api::Parameter& parameter = call.signature.declared[index];
    std::vector<TrackedPointer> objects;
    if (parameter.type == Type::Handle)
        objects.push_back(find(call.get(index), parameter.kind));
    else if (parameter.type == Type::SvmPointer || parameter.type == Type::MixedPointer)
        objects.push_back(find(call.get(index), ObjectKind::Svm));
    else if (const auto image = call.get<const cl_image_desc*>(index);
             image && parameter.type == Type::ImageDescription)
        objects.push_back(find(toWord(image->buffer), ObjectKind::Buffer));
    else if (parameter.type == Type::Handles || parameter.type == Type::WaitList ||
             parameter.type == Type::SvmPointers)
        for (const Word handle : arrayOf(call, index))
            objects.push_back(
                find(handle, parameter.type == Type::SvmPointers ? ObjectKind::Svm : parameter.kind));
    std::erase(objects, nullptr);
    return objects;
}

bool Registry::isDead(const TrackedPointer& object) {
    const std::lock_guard lock(mutex);
    return object && settings.sanitize && object->dead();
}

bool Registry::isHeld(const TrackedPointer& object) {
    const std::lock_guard lock(mutex);
    return object && object->references > 0;
}

bool Registry::isDeviceVisible(Word address, Word size) {
    if (find(address, ObjectKind::Svm))
        return true;
    const std::lock_guard lock(mutex);
    return std::any_of(m_hostBacked.begin(), m_hostBacked.lower_bound(address + size),
                       [address](const auto& entry) { return entry.first + entry.second->size > address; });
}

void Registry::add(const TrackedPointer& object) {
    hold(object->context);
    hold(object->parent);
    const std::lock_guard lock(mutex);
    if (object->hostPointer != 0)
        m_hostBacked.emplace(object->hostPointer, object.get());
    if (object->kind == ObjectKind::Svm) {
        m_allocations.erase(m_allocations.lower_bound(object->handle),
                            m_allocations.lower_bound(object->handle + object->size));
        m_allocations[object->handle] = object;
    } else {
        m_handles[keyOf(object->handle, object->kind)] = object;
    }
}

void Registry::forget(const TrackedPointer& object) {
    const std::lock_guard lock(mutex);
    if (object->kind == ObjectKind::Svm)
        m_allocations.erase(object->handle);
    else
        m_handles.erase(keyOf(object->handle, object->kind));
}

void Registry::retain(Invocation& call, const TrackedPointer& object) {
    std::unique_lock lock(mutex);
    ++object->references;
    if (std::exchange(object->quarantined, false)) // The release that was kept back pays for this.
        return;
    lock.unlock();
    call.callDriver();
}

bool Registry::release(const TrackedPointer& object) {
    Releases releases;
    {
        const std::lock_guard lock(mutex);
        if (object->references == 0)
            return false;
        if (--object->references == 0 && mayBeKept(*object)) {
            object->quarantined = true;
            m_quarantine.push_back(object);
            m_quarantinedBytes += weightOf(*object);
        } else {
            if (object->kind == ObjectKind::Context && object->references == 0)
                evictAround(*object, releases); // Its SVM is freed through it, and does not keep it.
            releaseHandle(*object, releases);
        }
        settle(*object, releases);
        for (; m_quarantinedBytes > quarantineBytes; m_quarantine.pop_front()) {
            m_quarantinedBytes -= weightOf(*m_quarantine.front());
            evict(*m_quarantine.front(), releases);
        }
    }
    passOn(releases);
    return true;
}

void Registry::hold(const TrackedPointer& object) {
    const std::lock_guard lock(mutex);
    if (object)
        ++object->holders;
}

void Registry::letGo(const TrackedPointer& object) {
    Releases releases;
    if (const std::lock_guard lock(mutex); object) {
        --object->holders;
        settle(*object, releases);
    }
    passOn(releases);
}

/// Lets go of what a dead object held, and once the driver has its release, of what the layer made for it.
void Registry::settle(Tracked& object, Releases& releases) {
    if (!object.dead())
        return;
    if (!object.quarantined && !std::exchange(object.gone, true)) {
        m_guardBytes -= object.rearGuard;
        if (object.padded)
            releases.emplace_back(ObjectKind::Buffer, toWord(object.padded), 0);
        if (object.retainsParent)
            releaseHandle(*object.parent, releases);
    }
    if (std::exchange(object.settled, true))
        return;
    for (KernelArgument& argument : object.arguments)
        argument.object = nullptr;
    if (object.hostPointer != 0)
        std::erase_if(m_hostBacked, [&object](const auto& entry) { return entry.second == &object; });
    for (Tracked* held : {object.parent.get(), object.context.get()}) {
        if (held) {
            --held->holders;
            settle(*held, releases);
        }
    }
}

void Registry::evict(Tracked& object, Releases& releases) {
    if (std::exchange(object.quarantined, false)) {
        releaseHandle(object, releases);
        settle(object, releases);
    }
}

void Registry::evictAround(const Tracked& object, Releases& releases) {
    std::erase_if(m_quarantine, [&](const TrackedPointer& kept) {
        if (!anyOfLineage(kept.get(), [&object](const Tracked& other) { return &other == &object; }))
            return false;
        m_quarantinedBytes -= weightOf(*kept);
        evict(*kept, releases);
        return true;
    });
}

void Registry::evictAround(const TrackedPointer& object) {
    Releases releases;
    if (const std::lock_guard lock(mutex); object)
        evictAround(*object, releases);
    passOn(releases);
}

void Registry::expectUnseen(std::string_view extension) {
    const std::lock_guard lock(mutex);
    for (std::size_t kind = 0; kind < m_mayBeUnseen.size(); ++kind)
        m_mayBeUnseen[kind] |= api::extensionMayCreate(extension, static_cast<ObjectKind>(kind));
}

Word Registry::reserveGuard(Word wanted, Word deviceBytes) {
    constexpr Word smallest = 16 << 10;
    const std::lock_guard lock(mutex);
    const Word granted = m_guardBytes + wanted <= deviceBytes / 8 ? std::max(wanted, smallest) : smallest;
    m_guardBytes += granted;
    return granted;
}

void Registry::returnGuard(Word bytes) {
    const std::lock_guard lock(mutex);
    m_guardBytes -= bytes;
}

void Registry::releaseHandle(const Tracked& object, Releases& releases) {
    const bool isSvm = object.kind == ObjectKind::Svm;
    releases.emplace_back(object.kind, object.handle - (isSvm && object.rearGuard != 0 ? frontGuard : 0),
                          isSvm ? object.context->handle : 0);
}

void Registry::passOn(const Releases& releases) {
    for (const auto& [kind, handle, context] : releases) {
        switch (api::handleKind(kind)) {
        case ObjectKind::Device: driver.clReleaseDevice(fromWord<cl_device_id>(handle)); break;
        case ObjectKind::Context: driver.clReleaseContext(fromWord<cl_context>(handle)); break;
        case ObjectKind::Queue: driver.clReleaseCommandQueue(fromWord<cl_command_queue>(handle)); break;
        case ObjectKind::Buffer: driver.clReleaseMemObject(fromWord<cl_mem>(handle)); break;
        case ObjectKind::Svm: driver.clSVMFree(fromWord<cl_context>(context), fromWord<void*>(handle)); break;
        case ObjectKind::Sampler: driver.clReleaseSampler(fromWord<cl_sampler>(handle)); break;
        case ObjectKind::Program: driver.clReleaseProgram(fromWord<cl_program>(handle)); break;
        case ObjectKind::Kernel: driver.clReleaseKernel(fromWord<cl_kernel>(handle)); break;
        case ObjectKind::Event: driver.clReleaseEvent(fromWord<cl_event>(handle)); break;
        default: break;
        }
    }
}

} // namespace clscope::capture::sanitizer
