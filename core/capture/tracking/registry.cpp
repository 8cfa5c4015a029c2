#include "core/capture/tracking/registry.h"

#include "core/capture/process_state.h"

#include <algorithm>

namespace clscope::capture {

SharedEvent adoptEvent(cl_event event) {
    return {event, [](cl_event owned) { driver.clReleaseEvent(owned); }};
}

Storage Tracked::storage() const {
    if (kind == ObjectKind::Svm)
        return {nullptr, handle};
    if (parent)
        return parent->storage() + origin;
    return placed.buffer ? placed : Storage{fromWord<cl_mem>(handle), 0};
}

TrackedCall::TrackedCall(Invocation& call) : m_call(call) {
    call.tracked = this;
}

TrackedCall::~TrackedCall() {
    m_call.tracked = nullptr;
    if (std::uncaught_exceptions() > m_exceptions)
        registry().noteFailure();
}

Registry& registry() {
    return processState<Registry>();
}

Word Registry::keyOf(Word handle, ObjectKind kind) {
    static_assert(api::objectKindCount <= 32);
    return handle << 5 | static_cast<Word>(api::handleKind(kind));
}

TrackedPointer Registry::find(Word handle, ObjectKind kind) {
    if (handle == 0)
        return nullptr;
    const std::lock_guard lock(mutex);
    const TrackedPointer* object = nullptr;
    if (kind != ObjectKind::Svm) {
        if (const auto found = m_handles.find(keyOf(handle, kind)); found != m_handles.end())
            object = &found->second;
    } else if (auto after = m_allocations.upper_bound(handle); after != m_allocations.begin()) {
        if (--after; handle - after->first < after->second->size)
            object = &after->second;
    }
    // The address of one that has gone may be plain memory now, or an object that the layer never saw made.
    const bool mayBeAnother =
        object && (*object)->gone() && (kind == ObjectKind::Svm || m_untraced.creates(kind) || m_hasFailed);
    return object && !mayBeAnother ? *object : nullptr;
}

TrackedPointer Registry::objectOf(const Invocation& call, api::ParameterKey key) {
    using api::Type;
    const api::Parameter& parameter = call.signature().declared[key.in(call.signature())];
    switch (parameter.type) {
    case Type::Handle: return find(call.number(key), parameter.kind);
    case Type::SvmPointer:
    case Type::MixedPointer: return find(call.number(key), ObjectKind::Svm);
    case Type::ImageDescription:
        return find(toWord(api::imageRequestOf(call).description.buffer), ObjectKind::Buffer);
    case Type::Handles:
        return call.numbers(key).empty() ? nullptr : find(call.numbers(key)[0], parameter.kind);
    default: return nullptr;
    }
}

void Registry::addObjectsOf(const Invocation& call, std::size_t index, std::vector<TrackedPointer>& objects) {
    using api::Type;
    const api::Parameter& parameter = call.signature().declared[index];
    const auto add = [&objects](TrackedPointer object) {
        if (object)
            objects.push_back(std::move(object));
    };
    if (parameter.type == Type::Handles || parameter.type == Type::WaitList ||
        parameter.type == Type::SvmPointers)
        for (const Word handle : call.numbers(index))
            add(find(handle, parameter.kind));
    else
        add(objectOf(call, index));
}

bool Registry::isDead(const TrackedPointer& object) {
    const std::lock_guard lock(mutex);
    return object && object->dead();
}

bool Registry::isHeld(const TrackedPointer& object) {
    const std::lock_guard lock(mutex);
    return object && object->references > 0;
}

bool Registry::isDeviceVisible(Word address, Word size) {
    if (find(address, ObjectKind::Svm))
        return true;
    const std::lock_guard lock(mutex);
    return std::any_of(m_hostBacked.lower_bound(address - std::min(address, m_largestHostBacked)),
                       m_hostBacked.lower_bound(address + size),
                       [address](const auto& entry) { return entry.first + entry.second->size > address; });
}

void Registry::add(const TrackedPointer& object) {
    TrackedPointer replaced; // Its destructor runs after the unlock.
    const std::lock_guard lock(mutex);
    for (Tracked* held : {object->context.get(), object->parent.get()})
        if (held)
            ++held->holders;
    if (object->hostPointer != 0) {
        m_hostBacked.emplace(object->hostPointer, object.get());
        m_largestHostBacked = std::max(m_largestHostBacked, object->size);
    }
    if (object->kind == ObjectKind::Svm)
        m_allocations.erase(m_allocations.upper_bound(object->handle),
                            m_allocations.upper_bound(object->handle + std::max<Word>(object->size, 1) - 1));
    replaced = std::exchange(object->kind == ObjectKind::Svm ? m_allocations[object->handle]
                                                             : m_handles[keyOf(object->handle, object->kind)],
                             object);
    if (replaced && !replaced->settled)
        std::erase_if(m_hostBacked, [&](const auto& entry) { return entry.second == replaced.get(); });
}

void Registry::forget(const TrackedPointer& object) {
    const std::lock_guard lock(mutex);
    m_handles.erase(keyOf(object->handle, object->kind));
}

void Registry::hold(const TrackedPointer& object) {
    const std::lock_guard lock(mutex);
    if (object)
        ++object->holders;
}

void Registry::letGo(const TrackedPointer& object) {
    if (object)
        letGo(std::span(&object, 1));
}

void Registry::letGo(std::span<const TrackedPointer> objects) {
    Leftovers leftovers;
    const std::lock_guard lock(mutex);
    for (const TrackedPointer& object : objects) {
        --object->holders;
        settle(*object, leftovers);
    }
}

/// Has an object that has just died let go of what it held.
void Registry::settle(Tracked& object, Leftovers& leftovers) {
    if (!object.dead() || std::exchange(object.settled, true))
        return;
    object.parts.moveTo(leftovers);
    if (object.kernel)
        for (KernelArgument& argument : object.kernel->arguments)
            argument.object = nullptr;
    for (auto [entry, end] = m_hostBacked.equal_range(object.hostPointer); entry != end;)
        entry = entry->second == &object ? m_hostBacked.erase(entry) : std::next(entry);
    const auto release = [&](const TrackedPointer& held) {
        if (held) {
            --held->holders;
            settle(*held, leftovers);
        }
    };
    if (object.commands)
        std::ranges::for_each(std::exchange(object.commands->work, {}).used, release);
    release(object.parent);
    release(object.context);
}

void Registry::noteUntraced(std::string_view function) {
    const std::lock_guard lock(mutex);
    m_untraced.add(function);
}

api::UntracedEffects Registry::untraced() {
    const std::lock_guard lock(mutex);
    return m_untraced;
}

std::vector<TrackedPointer> lookUpObjects(const Invocation& call, TrackedCall& tracked, Work* work) {
    std::vector<TrackedPointer> objects;
    for (std::size_t i = 0; i < call.signature().count; ++i) {
        const api::Parameter& parameter = call.signature().declared[i];
        if (parameter.type < api::Type::Handle || api::isOutput(parameter.type) || call.number(i) == 0)
            continue;
        const std::size_t first = objects.size();
        registry().addObjectsOf(call, i, objects);
        for (const TrackedPointer& object : std::span(objects).subspan(first)) {
            if (tracked.staleHandle == CL_SUCCESS && registry().isDead(object))
                tracked.staleHandle =
                    api::isAddress(parameter.type) ? CL_INVALID_VALUE : invalidHandleCode(parameter);
            const bool onlyRead = parameter.meaning == Meaning::Source && !call.has(Meaning::MapFlags);
            if (work && api::isMemory(object->kind) && !onlyRead)
                work->transferTargets.push_back(object);
        }
        if (parameter.meaning == Meaning::WaitList)
            objects.resize(first);
    }
    return objects;
}

} // namespace clscope::capture
