#include "core/capture/sanitizer/view_checks.h"

#include "core/capture/owned.h"
#include "core/capture/process_state.h"
#include "core/capture/sanitizer/host_view.h"
#include "core/capture/tracking/pending_commands.h"
#include "core/capture/tracking/registry.h"

namespace clscope::capture {
namespace {

using ViewPointer = std::shared_ptr<HostView>;

/// Most objects have none, and their commands should not pay for the look-up.
std::atomic<bool> someObjectHasAView = false;
std::atomic<bool> kernelsHaveSettings = false;

ViewPointer viewOf(const TrackedPointer& object, bool makes = false) {
    if (!object || !api::isMemory(object->kind))
        return nullptr;
    if (!makes)
        return object->root().parts.find<HostView>();
    someObjectHasAView = true;
    return object->root().parts.made<HostView>();
}

/// Whether a buffer's mapped memory stays its own after the unmap. Where it does not, the same address may be
/// anything by the next command. This tries it on two buffers: a driver that takes the memory back gives it
/// to the second, or to the system.
bool keepsMappedMemory(cl_context context, cl_device_id device, cl_mem_flags flags) {
    constexpr std::size_t bytes = 64 << 10;
    const Owned<cl_command_queue> queue(driver.clCreateCommandQueue(context, device, 0, nullptr));
    const Owned<cl_mem> first(driver.clCreateBuffer(context, flags, bytes, nullptr, nullptr)),
        second(driver.clCreateBuffer(context, flags, bytes, nullptr, nullptr));
    const auto fillThroughMap = [&](const Owned<cl_mem>& buffer, char value) {
        void* view = queue && buffer
                         ? driver.clEnqueueMapBuffer(queue.get(), buffer.get(), CL_TRUE, CL_MAP_WRITE, 0,
                                                     bytes, 0, nullptr, nullptr, nullptr)
                         : nullptr;
        if (view) {
            std::memset(view, value, bytes);
            driver.clEnqueueUnmapMemObject(queue.get(), buffer.get(), view, 0, nullptr, nullptr);
            driver.clFinish(queue.get());
        }
        return view;
    };
    const void* view = fillThroughMap(first, 'a');
    std::string left(bytes, '\0');
    return view && fillThroughMap(second, 'b') != view && copyWithoutFault(left.data(), view, bytes) &&
           left == std::string(bytes, 'a') && fillThroughMap(first, 'c') == view;
}

struct MappingHabits {
    std::mutex mutex;
    std::map<std::pair<cl_device_id, cl_mem_flags>, bool> keeps;
};

bool staysMapped(const Tracked& root, cl_command_queue queue) {
    if (root.hostPointer != 0 || root.kind == ObjectKind::Svm)
        return true;
    if (!root.placed.buffer || !root.context || ThreadLog::current().callbackDepth > 0)
        return false;
    const std::pair key{valueAnswer<cl_device_id>(driver.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE),
                        root.flags & CL_MEM_ALLOC_HOST_PTR};
    auto& habits = processState<MappingHabits>();
    if (const std::lock_guard lock(habits.mutex); habits.keeps.contains(key))
        return habits.keeps[key];
    const bool keeps = keepsMappedMemory(fromWord<cl_context>(root.context->handle), key.first, key.second);
    const std::lock_guard lock(habits.mutex);
    return habits.keeps[key] = keeps;
}

/// The bytes of its root that an object has.
api::Region partOf(const Tracked& object) {
    return {object.origin + (object.parent ? object.parent->origin : 0), object.size};
}

/// The bytes of its source's root that a transfer needs.
api::Region sourceBytesOf(const Invocation& call, const Tracked& source) {
    if (call.number(Meaning::MapFlags) & CL_MAP_WRITE_INVALIDATE_REGION)
        return {};
    if (source.kind != ObjectKind::Buffer || !call.has(Meaning::Size))
        return partOf(source);
    return {source.origin + call.number(Meaning::SourceOffset), call.number(Meaning::Size)};
}

void checkView(const TrackedPointer& object, const api::Region& used, session::Violation where) {
    const ViewPointer view = viewOf(object);
    const std::optional<session::Violation> found = view ? view->compare(used) : std::nullopt;
    if (!found || registry().untraced().enqueues())
        return;
    if (found->kind == session::ViolationKind::WrittenAfterUnmap)
        return ThreadLog::current().record(*found);
    where.kind = found->kind;
    where.offset = found->offset;
    ThreadLog::current().record(where);
}

void spanCommand(PendingCommand& command, const ViewPointer& view) {
    if (!view)
        return;
    view->beginChange();
    command.whenOver([view] { view->endChange(); });
}

void spanAllViews(PendingCommand& command) {
    HostView::beginChangeOfAll();
    command.whenOver(HostView::endChangeOfAll);
}

/// A kernel with an SVM argument can follow stored pointers, and a native kernel can write anything.
bool mayWriteUnnamedMemory(const Invocation& call, const Work& work) {
    const auto isSvm = [](const TrackedPointer& object) { return object->kind == ObjectKind::Svm; };
    return call.signature().effect.command == api::CommandKind::NativeKernel ||
           (!work.launches.empty() && (kernelsHaveSettings || std::ranges::any_of(work.used, isSvm)));
}

void followMapping(const Invocation& call, const PendingCommand& command) {
    const bool maps = call.signature().effect.command == api::CommandKind::Map;
    const TrackedPointer object = registry().objectOf(call, maps ? Meaning::Source : Meaning::Memory);
    if (!object || (object->root().flags & CL_MEM_SVM_FINE_GRAIN_BUFFER))
        return;
    const ViewPointer view = viewOf(object, true);
    if (maps) {
        const api::Region mapped = mappedRegionOf(call);
        for (const ViewPointer& other : HostView::overlapping(mapped))
            if (other != view)
                other->giveUp();
        return view->noteMap(mapped, call.number(Meaning::MapFlags) != CL_MAP_READ);
    }
    const bool stays = staysMapped(object->root(), command.queue);
    view->noteUnmap(unmappedPointerOf(call), command.token, stays);
    if (!stays)
        ThreadLog::current().reportGap(
            session::GapKind::HostViewNotCompared,
            "the driver may take that memory back at the unmap. A CPU device keeps a buffer's.");
}

} // namespace

void watchHostPointer(const Invocation& call) {
    const TrackedPointer& object = call.tracked->subject;
    if (!call.succeeded() || object->hostPointer == 0 || object->parent)
        return;
    api::Region memory{object->hostPointer, object->size};
    if (object->kind == ObjectKind::Image) {
        const api::ImageRequest image = api::imageRequestOf(call);
        const api::ImageShape shape = image.shape();
        const Word slicePitch = image.description.image_slice_pitch,
                   rowPitch = image.description.image_row_pitch;
        memory =
            api::boxOf({}, shape.extent, shape.pixelBytes,
                       shape.type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? std::max(rowPitch, slicePitch) : rowPitch,
                       slicePitch);
        memory.offset = object->hostPointer;
    }
    // Where two objects share memory, a command on one changes the other's.
    const ViewPointer view = viewOf(object, true);
    const std::vector<ViewPointer> others = HostView::overlapping(memory);
    for (const ViewPointer& other : others)
        other->giveUp();
    if (!others.empty() || registry().find(object->hostPointer, ObjectKind::Svm))
        view->giveUp();
    view->placeOverHostPointer(memory);
}

void noteKernelSetting(Invocation& call) {
    kernelsHaveSettings = true;
    call.proceed();
}

void checkViewBeforeRelease(const Invocation& call) {
    const TrackedPointer& object = call.tracked->subject;
    if (!someObjectHasAView || !object || !api::isMemory(object->kind))
        return;
    // The program may have freed its own memory by now, and the driver may free the object's from now on.
    if (object->root().hostPointer == 0)
        checkView(object, {}, {});
    if (const ViewPointer view = viewOf(object); view && !object->parent && !registry().isHeld(object))
        view->giveUp();
}

ViewWatch::ViewWatch(Invocation& call) : m_call(call) {
    PendingCommand& command = *call.tracked->command;
    const api::CommandKind kind = call.signature().effect.command;
    if (kind == api::CommandKind::Map)
        viewOf(registry().objectOf(call, Meaning::Source), true);
    if (!someObjectHasAView || kind == api::CommandKind::Unmap)
        return;

    for (const Launch& launch : command.work.launches)
        for (Word i = 0; i < launch.arguments.size(); ++i)
            if (const TrackedPointer& object = launch.arguments[i].object)
                checkView(object, partOf(*object),
                          {.token = command.token, .argument = i, .step = launch.step});
    if (const TrackedPointer source =
            call.has(Meaning::Source) ? registry().objectOf(call, Meaning::Source) : nullptr)
        checkView(source, sourceBytesOf(call, *source), {.token = command.token});
    for (const TrackedPointer& target : command.work.transferTargets)
        if (api::isMemory(target->kind) && target->root().hostPointer == 0)
            checkView(target, {}, {});

    if (mayWriteUnnamedMemory(call, command.work))
        spanAllViews(command);
    // A driver may bring the host's copy up to date for any transfer, also one that only reads.
    for (const TrackedPointer& object :
         kind == api::CommandKind::Kernel ? command.work.written : command.work.used)
        spanCommand(command, viewOf(object));
}

ViewWatch::~ViewWatch() {
    const api::CommandKind kind = m_call.signature().effect.command;
    if (!someObjectHasAView || !m_call.succeeded())
        return;
    try {
        if (kind == api::CommandKind::Map || kind == api::CommandKind::Unmap)
            followMapping(m_call, *m_call.tracked->command);
        else if (isHostEnd(m_call, api::targetEnd))
            for (const ViewPointer& view : HostView::overlapping(hostRegionOf(m_call, api::targetEnd)))
                spanCommand(*m_call.tracked->command, view);
    } catch (const std::exception& failure) {
        ThreadLog::reportFailure(failure);
    }
}

} // namespace clscope::capture
