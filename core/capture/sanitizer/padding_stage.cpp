#include "core/capture/chain.h"
#include "core/capture/connection.h"
#include "core/capture/sanitizer/guards.h"
#include "core/capture/sanitizer/zones.h"
#include "core/capture/tracking/pending_commands.h"

/// What a guarded buffer needs before any command uses it, the layer's own too.
namespace clscope::capture {
namespace {

/// If a sub-buffer is used before its parent, NVIDIA gives it memory of its own, and copies all of that to
/// the host when it is released. So the parent is used first. The byte is one that the guard holds anyway.
void placeOnDevice(const Tracked& buffer, cl_command_queue queue) {
    const auto guards = buffer.placed.buffer ? buffer.parts.find<Guards>() : nullptr;
    if (guards && guards->needsPlacing.exchange(false))
        driver.clEnqueueWriteBuffer(queue, buffer.placed.buffer, CL_FALSE, 0, 1,
                                    patternFor(buffer.handle, 1).data(), 0, nullptr, nullptr);
}

void copyWhole(SideCommands& side, Storage from, Storage to, Word size) {
    side.add([&](cl_command_queue on, auto... events) {
        return driver.clEnqueueCopyBuffer(on, from.buffer, to.buffer, from.offset, to.offset, size,
                                          events...);
    });
}

void prepareGuardedMemory(Invocation& call) {
    PendingCommand& command = *call.tracked->command;
    const api::CommandKind kind = call.signature().effect.command;
    SideCommands* side = nullptr;
    for (const TrackedPointer& object : command.work.used) {
        if (command.queue && api::isMemory(object->kind))
            placeOnDevice(object->root(), command.queue);
        const auto mirror = object->kind == ObjectKind::Image ? object->parts.find<Mirror>() : nullptr;
        if (mirror && !side)
            side = command.addSideCommands(call);
        if (!mirror || !side)
            continue;
        const Storage real = object->parent->storage(), copy{mirror->buffer.get(), 0};
        const Word size = object->parent->size;
        // Between a map and its unmap, the image has what the host wrote.
        if (kind != api::CommandKind::Unmap)
            copyWhole(*side, real, copy, size);
        if (kind != api::CommandKind::Map && std::ranges::count(command.work.written, object) > 0)
            side->afterLaunch([=] { copyWhole(*side, copy, real, size); });
    }
    if (side)
        side->proceed(call);
    else
        call.proceed();
}

} // namespace

Handler paddingStage(Function function) {
    return settings.sanitize && api::signature(function).effect.role == Role::Enqueue
               ? ifTracked<prepareGuardedMemory>
               : nullptr;
}

} // namespace clscope::capture
